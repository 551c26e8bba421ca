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

  <artifactId>condor-cod-proto</artifactId>
  <name>condor-cod-proto</name>
  <description>The gRPC services: COD for other languages, and the stub's controls</description>

  <dependencies>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-protobuf</artifactId>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-stub</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- Fetches protoc and gRPC's generator as Maven artifacts, so neither need be installed. -->
        <groupId>io.github.ascopes</groupId>
        <artifactId>protobuf-maven-plugin</artifactId>
        <version>3.10.3</version>
        <configuration>
          <protocVersion>${protobuf.version}</protocVersion>
          <embedSourcesInClassOutputs>true</embedSourcesInClassOutputs>
          <fatalWarnings>true</fatalWarnings>
          <binaryMavenPlugins>
            <binaryMavenPlugin>
              <groupId>io.grpc</groupId>
              <artifactId>protoc-gen-grpc-java</artifactId>
              <version>${grpc.version}</version>
            </binaryMavenPlugin>
          </binaryMavenPlugins>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>generate</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <!-- gRPC's generated base classes have none. -->
            <arg>-Xlint:-missing-explicit-ctor</arg>
          </compilerArgs>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>compatibility</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <!-- Describes today's .proto files and the baseline's, for ProtoCompatibilityTest. -->
            <groupId>io.github.ascopes</groupId>
            <artifactId>protobuf-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>current</id>
                <goals>
                  <goal>generate</goal>
                </goals>
                <configuration combine.self="override">
                  <protocVersion>${protobuf.version}</protocVersion>
                  <javaEnabled>false</javaEnabled>
                  <incrementalCompilation>false</incrementalCompilation>
                  <failOnMissingTargets>false</failOnMissingTargets>
                  <registerAsCompilationRoot>false</registerAsCompilationRoot>
                  <outputDirectory>${project.build.directory}/current</outputDirectory>
                  <outputDescriptorFile>${project.build.directory}/current.binpb</outputDescriptorFile>
                </configuration>
              </execution>
              <execution>
                <id>baseline</id>
                <goals>
                  <goal>generate</goal>
                </goals>
                <configuration combine.self="override">
                  <protocVersion>${protobuf.version}</protocVersion>
                  <sourceDirectories>
                    <sourceDirectory>${baseline}/protobuf</sourceDirectory>
                  </sourceDirectories>
                  <javaEnabled>false</javaEnabled>
                  <incrementalCompilation>false</incrementalCompilation>
                  <failOnMissingTargets>false</failOnMissingTargets>
                  <registerAsCompilationRoot>false</registerAsCompilationRoot>
                  <outputDirectory>${project.build.directory}/baseline</outputDirectory>
                  <outputDescriptorFile>${project.build.directory}/baseline.binpb</outputDescriptorFile>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.github.siom79.japicmp</groupId>
            <artifactId>japicmp-maven-plugin</artifactId>
            <configuration>
              <parameter>
                <!-- A new field adds methods to an interface that only generated code implements. -->
                <overrideCompatibilityChangeParameters>
                  <overrideCompatibilityChangeParameter>
                    <compatibilityChange>METHOD_ADDED_TO_INTERFACE</compatibilityChange>
                    <binaryCompatible>true</binaryCompatible>
                    <sourceCompatible>true</sourceCompatible>
                    <semanticVersionLevel>MINOR</semanticVersionLevel>
                  </overrideCompatibilityChangeParameter>
                </overrideCompatibilityChangeParameters>
              </parameter>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
