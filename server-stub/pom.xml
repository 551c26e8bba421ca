<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.condorcod</groupId>
    <artifactId>condor-cod</artifactId>
    <version>1.2.0</version>
  </parent>

  <artifactId>condor-cod-server-stub</artifactId>
  <name>condor-cod-server-stub</name>
  <description>A small imitation of a startd, for trying and testing without HTCondor</description>

  <dependencies>
    <dependency>
      <groupId>org.condorcod</groupId>
      <artifactId>condor-cod-client</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- Only for the control service, so a test that needs just the stub gets no gRPC. -->
      <groupId>org.condorcod</groupId>
      <artifactId>condor-cod-proto</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.condorcod</groupId>
      <artifactId>condor-cod-client</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-inprocess</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
