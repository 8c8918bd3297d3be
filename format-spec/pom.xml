<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ringmark</groupId>
    <artifactId>ringmark-parent</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>ringmark-format-spec</artifactId>
  <description>The specification of traces, marker formats and shared memory, and the code that mirrors it.</description>

  <build>
    <plugins>
      <plugin>
        <groupId>org.moditect</groupId>
        <artifactId>moditect-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
