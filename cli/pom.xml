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

  <artifactId>condor-cod-cli</artifactId>
  <name>condor-cod-cli</name>
  <description>The condor_cod command</description>

  <properties>
    <!-- What bin/condor_cod runs. Quick and full builds both leave it here. -->
    <lib>${project.basedir}/target/lib</lib>
    <!-- Docs and other data, laid out as in the archives. -->
    <staged>${project.build.directory}/staged</staged>
    <archive.name>condor_cod-${project.version}</archive.name>
    <!-- The JDK that the Linux archive's runtime is cut from. -->
    <runtime.jdk>${java.home}</runtime.jdk>
    <packager>The condor-cod project</packager>
    <deb.architecture>${os.arch}</deb.architecture>
    <picocli.version>4.7.7</picocli.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.condorcod</groupId>
      <artifactId>condor-cod-client</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.condorcod</groupId>
      <artifactId>condor-cod-server-stub</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.condorcod</groupId>
      <artifactId>condor-cod-proto</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-netty-shaded</artifactId>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-services</artifactId>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-util</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>${picocli.version}</version>
    </dependency>
    <dependency>
      <groupId>org.condorcod</groupId>
      <artifactId>condor-cod-client</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>2.21.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.google.jimfs</groupId>
      <artifactId>jimfs</artifactId>
      <version>1.3.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-assembly-plugin</artifactId>
          <version>3.8.0</version>
          <configuration>
            <appendAssemblyId>false</appendAssemblyId>
            <attach>false</attach>
            <tarLongFileMode>posix</tarLongFileMode>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <!-- One small, unsigned jar for all but gRPC: it opens fast, and CDS skips signed classes. -->
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/condor_cod.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>org.condorcod:condor-cod-client</include>
                  <include>org.condorcod:condor-cod-server-stub</include>
                  <include>info.picocli:picocli</include>
                  <include>org.bouncycastle:*</include>
                  <include>commons-io:*</include>
                  <include>org.apache.commons:*</include>
                  <include>com.github.mwiede:jsch</include>
                </includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>**/MANIFEST.MF</exclude>
                    <!-- The archives hold these, under names that do not clash. -->
                    <exclude>META-INF/LICENSE*</exclude>
                    <exclude>META-INF/NOTICE*</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>org.bouncycastle:*</artifact>
                  <excludes>
                    <exclude>META-INF/BC*</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>META-INF/services/**</exclude>
                    <exclude>org/bouncycastle/jcajce/**</exclude>
                    <exclude>org/bouncycastle/jce/**</exclude>
                    <exclude>org/bouncycastle/pqc/**</exclude>
                  </excludes>
                </filter>
                <filter>
                  <!-- Only tar. Other formats would bring java.desktop into the Linux runtime. -->
                  <artifact>org.apache.commons:*</artifact>
                  <includes>
                    <include>org/apache/commons/compress/*</include>
                    <include>org/apache/commons/compress/archivers/*</include>
                    <include>org/apache/commons/compress/archivers/tar/*</include>
                    <include>org/apache/commons/compress/archivers/zip/*ZipEncoding*</include>
                    <include>org/apache/commons/compress/archivers/zip/CharsetAccessor*</include>
                    <include>org/apache/commons/compress/utils/*</include>
                    <include>org/apache/commons/lang3/*</include>
                    <include>org/apache/commons/lang3/function/*</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>com.github.mwiede:jsch</artifact>
                  <excludes>
                    <!-- Windows's key agent, and Kerberos. -->
                    <exclude>META-INF/versions/23/**</exclude>
                    <exclude>com/jcraft/jsch/jgss/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>org.condorcod.cli.Main</mainClass>
                  <manifestEntries>
                    <!-- JSch's Ed25519 and X25519 are in META-INF/versions. -->
                    <Multi-Release>true</Multi-Release>
                  </manifestEntries>
                </transformer>
                <!-- Not in the published jar, where it would take over another program's logging. -->
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>META-INF/services/java.lang.System$LoggerFinder</resource>
                  <file>${project.basedir}/src/dist/LoggerFinder</file>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${lib}/grpc</outputDirectory>
              <includeScope>runtime</includeScope>
              <excludeGroupIds>info.picocli,org.bouncycastle,commons-io,commons-codec,org.apache.commons,com.github.mwiede</excludeGroupIds>
              <excludeArtifactIds>condor-cod-client,condor-cod-server-stub</excludeArtifactIds>
              <stripVersion>true</stripVersion>
              <overWriteReleases>true</overWriteReleases>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <!-- The jar is moved last: to the launcher, a new jar means that the build has finished. -->
            <id>finish</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <move file="${project.build.directory}/condor_cod.jar" todir="${lib}"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <project.version>${project.version}</project.version>
            <published.jar>${project.build.directory}/${project.build.finalName}.jar</published.jar>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- The tar.gz. -Dquick builds without it. -->
      <id>archive</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <id>stage</id>
                <phase>prepare-package</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <delete dir="${project.build.directory}/asciidoc"/>
                    <delete dir="${staged}"/>
                    <java sourcefile="${project.basedir}/src/dist/Manuals.java" fork="true" failonerror="true">
                      <classpath refid="maven.runtime.classpath"/>
                      <classpath refid="maven.plugin.classpath"/>
                      <jvmarg line="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dfile.encoding=UTF-8"/>
                      <arg file="${project.build.directory}/asciidoc"/>
                      <arg file="${staged}/share"/>
                    </java>
                    <copy todir="${staged}" encoding="UTF-8">
                      <fileset dir="${project.basedir}/.." includes="README.md docs/*.md"/>
                      <filterchain>
                        <replacestring from="proto/src/main/protobuf" to="proto"/>
                        <tokenfilter>
                          <filetokenizer/>
                          <replaceregex pattern="&lt;!-- checkout -->.*&lt;!-- /checkout -->\s*" replace="" flags="s"/>
                        </tokenfilter>
                      </filterchain>
                    </copy>
                    <copy todir="${staged}">
                      <fileset dir="${project.basedir}/.." includes="LICENSE python/condor_cod.py python/pyproject.toml"/>
                      <fileset dir="${project.basedir}/src/dist" includes="NOTICE"/>
                    </copy>
                    <copy todir="${staged}/proto">
                      <fileset dir="${project.basedir}/../proto/src/main/protobuf"/>
                    </copy>
                    <copy todir="${staged}/share/systemd" file="${project.basedir}/src/dist/condor_cod@.service"/>
                    <unzip src="${org.bouncycastle:bcprov-jdk18on:jar}" dest="${staged}">
                      <patternset includes="META-INF/LICENSE.md"/>
                      <mergemapper to="LICENSE-bouncycastle.md"/>
                    </unzip>
                    <unzip src="${com.github.mwiede:jsch:jar}" dest="${staged}">
                      <patternset includes="META-INF/LICENSE*"/>
                      <globmapper from="META-INF/LICENSE*" to="LICENSE-jsch*"/>
                    </unzip>
                  </target>
                </configuration>
              </execution>
            </executions>
            <dependencies>
              <dependency>
                <groupId>info.picocli</groupId>
                <artifactId>picocli-codegen</artifactId>
                <version>${picocli.version}</version>
              </dependency>
              <dependency>
                <groupId>org.asciidoctor</groupId>
                <artifactId>asciidoctorj</artifactId>
                <version>3.0.1</version>
              </dependency>
            </dependencies>
          </plugin>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>single</goal>
                </goals>
                <configuration>
                  <descriptors>
                    <descriptor>src/dist/archive.xml</descriptor>
                  </descriptors>
                  <finalName>${archive.name}</finalName>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <systemPropertyVariables>
                <archive>${project.build.directory}/${archive.name}.tar.gz</archive>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- The tar.gz with its own Java runtime. It needs the profile above. -->
      <id>linux-archive</id>
      <activation>
        <os>
          <name>linux</name>
        </os>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <id>runtime</id>
                <phase>package</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <exec executable="sh" failonerror="true">
                      <arg file="${project.basedir}/src/dist/make-runtime"/>
                      <arg file="${runtime.jdk}"/>
                      <arg file="${lib}"/>
                      <arg file="${project.build.directory}/runtime"/>
                    </exec>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <executions>
              <execution>
                <id>linux</id>
                <phase>package</phase>
                <goals>
                  <goal>single</goal>
                </goals>
                <configuration>
                  <descriptors>
                    <descriptor>src/dist/linux-archive.xml</descriptor>
                  </descriptors>
                  <finalName>${archive.name}-linux-${os.arch}</finalName>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <systemPropertyVariables>
                <linux.archive>${project.build.directory}/${archive.name}-linux-${os.arch}.tar.gz</linux.archive>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- A distribution's own JDK runs only on that distribution and later ones. -->
      <id>portable-runtime</id>
      <activation>
        <property>
          <name>env.JDK25_HOME</name>
        </property>
      </activation>
      <properties>
        <runtime.jdk>${env.JDK25_HOME}</runtime.jdk>
      </properties>
    </profile>
    <profile>
      <id>arm64</id>
      <activation>
        <os>
          <arch>aarch64</arch>
        </os>
      </activation>
      <properties>
        <deb.architecture>arm64</deb.architecture>
      </properties>
    </profile>
    <profile>
      <!-- The .deb, the .rpm and the wheel, from the Linux archive. -->
      <id>packages</id>
      <properties>
        <packages>${project.build.directory}/packages</packages>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.5.1</version>
            <executions>
              <execution>
                <id>stage-packages</id>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${project.basedir}/src/dist/stage-packages</executable>
                  <arguments>
                    <argument>${project.build.directory}/${archive.name}-linux-${os.arch}.tar.gz</argument>
                    <argument>${packages}</argument>
                  </arguments>
                </configuration>
              </execution>
              <execution>
                <id>wheel</id>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>/usr/bin/python3</executable>
                  <commandlineArgs>-m pip wheel -q --no-index --no-build-isolation -w . ./wheel</commandlineArgs>
                  <workingDirectory>${packages}</workingDirectory>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.vafer</groupId>
            <artifactId>jdeb</artifactId>
            <version>1.15</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>jdeb</goal>
                </goals>
                <configuration>
                  <deb>${packages}/condor-cod_${project.version}_${deb.architecture}.deb</deb>
                  <controlDir>${project.basedir}/src/dist/deb</controlDir>
                  <attach>false</attach>
                  <dataSet>
                    <data>
                      <type>archive</type>
                      <src>${packages}/debian.tar</src>
                    </data>
                  </dataSet>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>rpm-maven-plugin</artifactId>
            <version>2.3.0</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>rpm</goal>
                </goals>
                <configuration>
                  <name>condor-cod</name>
                  <summary>Client for HTCondor's Computing On Demand</summary>
                  <license>Apache-2.0 AND MIT AND BSD-3-Clause AND GPL-2.0-only WITH Classpath-exception-2.0</license>
                  <group>Applications/System</group>
                  <packager>${packager}</packager>
                  <needarch>true</needarch>
                  <workarea>${packages}/rpm</workarea>
                  <copyTo>${packages}/condor-cod-${project.version}.${os.arch}.rpm</copyTo>
                  <!-- The runtime's libraries are its own, and must stay as they are. -->
                  <autoRequires>false</autoRequires>
                  <autoProvides>false</autoProvides>
                  <requires>
                    <require>glibc &gt;= 2.28</require>
                  </requires>
                  <defineStatements>
                    <defineStatement>__os_install_post %{nil}</defineStatement>
                    <defineStatement>_build_id_links none</defineStatement>
                    <defineStatement>_buildhost localhost</defineStatement>
                    <defineStatement>_binary_payload w6.gzdio</defineStatement>
                  </defineStatements>
                  <defaultFilemode>-</defaultFilemode>
                  <defaultUsername>root</defaultUsername>
                  <defaultGroupname>root</defaultGroupname>
                  <mappings>
                    <mapping>
                      <directory>/usr/lib/condor_cod</directory>
                      <sources>
                        <source>
                          <location>${packages}/root/usr/lib/condor_cod</location>
                        </source>
                      </sources>
                    </mapping>
                    <mapping>
                      <directory>/usr/share/doc/condor-cod</directory>
                      <sources>
                        <source>
                          <location>${packages}/root/usr/share/doc/condor-cod</location>
                        </source>
                      </sources>
                    </mapping>
                    <mapping>
                      <directory>/usr/bin</directory>
                      <directoryIncluded>false</directoryIncluded>
                      <sources>
                        <source>
                          <location>${packages}/root/usr/bin</location>
                        </source>
                      </sources>
                    </mapping>
                    <mapping>
                      <directory>/usr/lib/systemd/system</directory>
                      <directoryIncluded>false</directoryIncluded>
                      <sources>
                        <source>
                          <location>${packages}/root/usr/lib/systemd/system</location>
                        </source>
                      </sources>
                    </mapping>
                    <mapping>
                      <directory>/usr/share/man/man1</directory>
                      <directoryIncluded>false</directoryIncluded>
                      <sources>
                        <source>
                          <location>${packages}/root/usr/share/man/man1</location>
                        </source>
                      </sources>
                    </mapping>
                    <mapping>
                      <directory>/usr/share/bash-completion/completions</directory>
                      <directoryIncluded>false</directoryIncluded>
                      <sources>
                        <source>
                          <location>${packages}/root/usr/share/bash-completion/completions</location>
                        </source>
                      </sources>
                    </mapping>
                  </mappings>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
