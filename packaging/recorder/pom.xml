<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ringmark</groupId>
    <artifactId>ringmark-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>ringmark</artifactId>
  <description>The one dependency of a service: the recorder, with its own copy of Agrona.</description>

  <dependencies>
    <dependency>
      <groupId>dev.ringmark</groupId>
      <artifactId>ringmark-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.ringmark</groupId>
      <artifactId>ringmark-core</artifactId>
      <version>${project.version}</version>
      <!-- Merged into this jar, so dependents must not get it again. -->
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>../..</directory>
        <targetPath>META-INF</targetPath>
        <includes>
          <include>LICENSE</include>
          <include>NOTICE</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Otherwise the merged jar of an earlier build is merged again. -->
          <forceCreation>true</forceCreation>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>dev.ringmark.recorder</Automatic-Module-Name>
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
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <!-- Libraries depend on it directly, and a class must not come from two jars. -->
                  <exclude>dev.ringmark:ringmark-api</exclude>
                </excludes>
              </artifactSet>
              <relocations>
                <relocation>
                  <pattern>org.agrona</pattern>
                  <shadedPattern>dev.ringmark.agrona</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>org.agrona:agrona</artifact>
                  <includes>
                    <include>org/agrona/BitUtil.class</include>
                    <include>org/agrona/DirectBuffer.class</include>
                    <include>org/agrona/MutableDirectBuffer.class</include>
                    <include>org/agrona/Strings.class</include>
                    <include>org/agrona/SystemUtil*.class</include>
                    <include>org/agrona/AsciiEncoding.class</include>
                    <include>org/agrona/AsciiNumberFormatException.class</include>
                    <include>org/agrona/PropertyAction.class</include>
                    <include>org/agrona/concurrent/AtomicBuffer.class</include>
                    <include>org/agrona/concurrent/*MessageHandler*.class</include>
                    <include>org/agrona/concurrent/ringbuffer/OneToOneRingBuffer.class</include>
                    <include>org/agrona/concurrent/ringbuffer/R*.class</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>dev.ringmark:ringmark-*</artifact>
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
