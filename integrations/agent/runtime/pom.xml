<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ringmark</groupId>
    <artifactId>ringmark-parent</artifactId>
    <version>1.1.0</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>ringmark-agent-runtime</artifactId>
  <description>What the agent runs in its own class loader: method probes, JVM events and a recorder, merged into one jar.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.ringmark</groupId>
      <artifactId>ringmark-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-tree</artifactId>
      <version>${asm.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Otherwise the merged jar of an earlier build is merged again. -->
          <forceCreation>true</forceCreation>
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
              <relocations>
                <relocation>
                  <pattern>org.agrona</pattern>
                  <shadedPattern>dev.ringmark.agrona</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.objectweb.asm</pattern>
                  <shadedPattern>dev.ringmark.agent.asm</shadedPattern>
                </relocation>
                <!-- A JVM keeps the first one that it is given, so a change to that class takes a new number. -->
                <relocation>
                  <pattern>dev.ringmark.agent.weaving.Bridge</pattern>
                  <shadedPattern>java.lang.RingmarkProbe1</shadedPattern>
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
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>module-info.class</exclude>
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
