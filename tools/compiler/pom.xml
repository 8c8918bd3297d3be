<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ringmark</groupId>
    <artifactId>ringmark-parent</artifactId>
    <version>1.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>ringmark-compiler</artifactId>
  <description>The javac plug-in: checks definitions and calls, and writes the list of events.</description>

  <dependencies>
    <!-- Not optional: until this module is packaged, the modules that use it need these classes beside its own. -->
    <dependency>
      <groupId>dev.ringmark</groupId>
      <artifactId>ringmark-event-list</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.ringmark</groupId>
      <artifactId>ringmark-api</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- With a processor path, javac does not look for this plug-in among the classes that it is compiling. -->
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.jspecify</groupId>
              <artifactId>jspecify</artifactId>
              <version>1.0.1</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>dev.ringmark.compiler</Automatic-Module-Name>
              <!-- Spring Boot packages provided dependencies too, unless they say this. -->
              <Spring-Boot-Jar-Type>annotation-processor</Spring-Boot-Jar-Type>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <dependencyReducedPomLocation>${project.build.directory}/reduced-pom.xml</dependencyReducedPomLocation>
              <relocations>
                <relocation>
                  <pattern>dev.ringmark.format</pattern>
                  <shadedPattern>dev.ringmark.compiler.format</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>dev.ringmark.eventlist</pattern>
                  <shadedPattern>dev.ringmark.compiler.eventlist</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>dev.ringmark:ringmark-*</artifact>
                  <excludes>
                    <exclude>dev/ringmark/eventlist/inventory/**</exclude>
                    <exclude>module-info.class</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>dev.ringmark:ringmark-event-list</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>dev.ringmark:ringmark-format-spec</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                  </excludes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
