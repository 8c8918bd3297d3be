<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of Agrona and JUnit it would force on those who import it. -->
  <groupId>dev.ringmark</groupId>
  <artifactId>ringmark-bom</artifactId>
  <version>1.1.0</version>
  <packaging>pom</packaging>
  <description>The versions of the Ringmark jars that a project may depend on.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.ringmark</groupId>
        <artifactId>ringmark</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ringmark</groupId>
        <artifactId>ringmark-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ringmark</groupId>
        <artifactId>ringmark-agent</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ringmark</groupId>
        <artifactId>ringmark-compiler</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ringmark</groupId>
        <artifactId>ringmark-decoder</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ringmark</groupId>
        <artifactId>ringmark-histogram</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ringmark</groupId>
        <artifactId>ringmark-jul</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ringmark</groupId>
        <artifactId>ringmark-log4j</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ringmark</groupId>
        <artifactId>ringmark-logback</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.ringmark</groupId>
        <artifactId>ringmark-opentelemetry</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <!-- So that a goal for the whole build finds its plug-in here too. -->
  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
