<?xml version="1.0" encoding="UTF-8"?>
<!-- What both archives hold. -->
<component xmlns="http://maven.apache.org/ASSEMBLY-COMPONENT/2.2.0">
  <fileSets>
    <fileSet>
      <directory>${project.basedir}/../bin</directory>
      <outputDirectory>bin</outputDirectory>
      <excludes>
        <exclude>*.cmd</exclude>
      </excludes>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>${lib}/grpc</directory>
      <outputDirectory>lib/grpc</outputDirectory>
      <fileMode>0644</fileMode>
    </fileSet>
    <fileSet>
      <directory>${staged}</directory>
      <outputDirectory/>
      <fileMode>0644</fileMode>
    </fileSet>
  </fileSets>
</component>
