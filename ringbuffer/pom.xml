<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ringmark</groupId>
    <artifactId>ringmark-parent</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>ringmark-ringbuffer</artifactId>
  <description>Rings in shared memory, and the clocks that stamp their events.</description>

  <properties>
    <native.skip>false</native.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.ringmark</groupId>
      <artifactId>ringmark-format-spec</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.ringmark</groupId>
      <artifactId>ringmark-os</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.agrona</groupId>
      <artifactId>agrona</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <!-- The stress tests use the same self-checking events. -->
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>generate</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <arguments>
                <argument>-classpath</argument>
                <classpath/>
                <argument>src/build/java/GenerateUnsupportedBuffer.java</argument>
                <argument>${project.build.directory}/generated-sources/java</argument>
              </arguments>
              <sourceRoot>${project.build.directory}/generated-sources/java</sourceRoot>
            </configuration>
          </execution>
          <execution>
            <id>native</id>
            <phase>process-classes</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <skip>${native.skip}</skip>
              <executable>${java.home}/bin/java</executable>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>src/build/java/CompileNative.java</argument>
                <argument>src/main/c/cpu.c</argument>
                <argument>${project.build.outputDirectory}/dev/ringmark/cpu</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
