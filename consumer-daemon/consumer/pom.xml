<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ringmark</groupId>
    <artifactId>ringmark-parent</artifactId>
    <version>1.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>ringmark-consumer</artifactId>
  <description>Drains rings into a trace directory, inside the service or outside it.</description>

  <dependencies>
    <dependency>
      <groupId>dev.ringmark</groupId>
      <artifactId>ringmark-run-directory</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
