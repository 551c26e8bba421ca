<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>org.condorcod</groupId>
  <artifactId>condor-cod</artifactId>
  <version>1.2.0</version>
  <packaging>pom</packaging>

  <name>condor-cod</name>
  <description>A client for HTCondor's Computing On Demand</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <modules>
    <module>client</module>
    <module>proto</module>
    <module>server-stub</module>
    <module>cli</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <grpc.version>1.85.1</grpc.version>
    <protobuf.version>4.36.2</protobuf.version>
    <!-- The release that this one must stay compatible with. api/record writes its folder. -->
    <baseline.version>1.1.0</baseline.version>
    <baseline>${maven.multiModuleProjectDirectory}/api/${baseline.version}</baseline>
    <!-- Test JVMs at a time. Most tests wait for daemons, and leave a core free. -->
    <forkCount>2</forkCount>
    <!-- Which tests run, by their JUnit tags. The profiles below choose the other suites. -->
    <suite>basic</suite>
    <groups>!extended &amp; !vm</groups>
    <test.logging/>
    <!-- Test JVMs end before the optimising compiler pays for itself. -->
    <test.jvm>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</test.jvm>
    <surefire.version>3.5.6</surefire.version>
    <!-- For Surefire and Failsafe. Turkish case rules for i expose code that compares ClassAd names by locale. -->
    <argLine>-Xmx256m -Duser.language=tr -Duser.country=TR -Dsuite=${suite} ${test.logging}
      -Djunit.jupiter.extensions.autodetection.enabled=true -Djqwik.reporting.onlyFailures=true</argLine>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>io.grpc</groupId>
        <artifactId>grpc-bom</artifactId>
        <version>${grpc.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>com.google.protobuf</groupId>
        <artifactId>protobuf-bom</artifactId>
        <version>${protobuf.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
          <configuration>
            <useModulePath>false</useModulePath>
            <compilerArgs>
              <!-- Concatenation by invokedynamic costs a short-lived JVM tens of milliseconds. -->
              <arg>-XDstringConcat=inline</arg>
            </compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>${surefire.version}</version>
          <configuration>
            <useModulePath>false</useModulePath>
            <argLine>${argLine} ${test.jvm}</argLine>
            <!-- In the C locale, Java can name files only in ASCII. -->
            <environmentVariables>
              <LC_ALL>C.UTF-8</LC_ALL>
            </environmentVariables>
          </configuration>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <java>
              <includes>
                <include>src/**/*.java</include>
              </includes>
              <googleJavaFormat>
                <version>1.28.0</version>
              </googleJavaFormat>
              <removeUnusedImports/>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <!-- *IT: the tests that need a real pool or the packaged program. -->
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>${surefire.version}</version>
        <configuration>
          <useModulePath>false</useModulePath>
          <argLine>${argLine} ${test.jvm}</argLine>
          <!-- The same on every machine, and no long class comes last. -->
          <runOrder>alphabetical</runOrder>
          <environmentVariables>
            <CONDOR_COD_CLASS_CACHE>${project.basedir}/target/class-cache</CONDOR_COD_CLASS_CACHE>
            <LC_ALL>C.UTF-8</LC_ALL>
          </environmentVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- A separate folder, so that the next full build does not skip linting these classes. -->
      <id>quick</id>
      <activation>
        <property>
          <name>quick</name>
        </property>
      </activation>
      <properties>
        <excludedGroups>slow</excludedGroups>
      </properties>
      <build>
        <directory>${project.basedir}/target/quick</directory>
      </build>
    </profile>
    <profile>
      <!-- A test that -Dtest names runs whatever its tags, and on both versions. -->
      <id>named</id>
      <activation>
        <property>
          <name>test</name>
        </property>
      </activation>
      <properties>
        <suite>all</suite>
        <groups/>
        <excludedGroups/>
      </properties>
    </profile>
    <profile>
      <!-- CI's second pass: all that the basic suite leaves out, but for the virtual machine. -->
      <id>extended</id>
      <activation>
        <property>
          <name>suite</name>
          <value>extended</value>
        </property>
      </activation>
      <properties>
        <groups>(extended | versions) &amp; !vm</groups>
      </properties>
    </profile>
    <profile>
      <!-- The basic and the extended suite in one pass. -->
      <id>all</id>
      <activation>
        <property>
          <name>suite</name>
          <value>all</value>
        </property>
      </activation>
      <properties>
        <groups>!vm</groups>
      </properties>
    </profile>
    <profile>
      <!-- The tests in a virtual machine, for releases. -->
      <id>vm</id>
      <activation>
        <property>
          <name>suite</name>
          <value>vm</value>
        </property>
      </activation>
      <properties>
        <groups>vm</groups>
      </properties>
    </profile>
    <profile>
      <!-- The linters. -Dquick builds without them. -->
      <id>lint</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <properties>
        <errorprone>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-sources/.*</errorprone>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>true</failOnWarning>
              <compilerArgs combine.children="append">
                <arg>-Xlint:all,-processing,-requires-automatic,-requires-transitive-automatic</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=org.condorcod -XepOpt:NullAway:UnannotatedSubPackages=org.condorcod.proto</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>process-sources</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- Fails the build if a program written for the baseline would no longer compile or run. -->
      <id>compatibility</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>com.github.siom79.japicmp</groupId>
            <artifactId>japicmp-maven-plugin</artifactId>
            <version>0.27.0</version>
            <configuration>
              <oldVersion>
                <file>
                  <path>${baseline}/${project.artifactId}.jar</path>
                </file>
              </oldVersion>
              <skipHtmlReport>true</skipHtmlReport>
              <skipXmlReport>true</skipXmlReport>
              <skipMarkdownReport>true</skipMarkdownReport>
              <parameter>
                <excludes>
                  <exclude>*.internal</exclude>
                </excludes>
                <onlyModified>true</onlyModified>
                <skipPomModules>true</skipPomModules>
                <ignoreMissingOldVersion>false</ignoreMissingOldVersion>
                <breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
                <breakBuildOnSourceIncompatibleModifications>true</breakBuildOnSourceIncompatibleModifications>
              </parameter>
            </configuration>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>cmp</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- The sources and Javadoc jars, for a Maven repository. -Dquick builds without them. -->
      <id>publish</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.4.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <configuration>
              <excludePackageNames>*.internal:*.internal.*</excludePackageNames>
              <doclint>all,-missing</doclint>
              <detectOfflineLinks>false</detectOfflineLinks>
              <quiet>true</quiet>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- Tests log at the finest level, into files that .ci/find-secrets then searches. -->
      <id>ci</id>
      <activation>
        <property>
          <name>env.CI</name>
          <value>true</value>
        </property>
      </activation>
      <properties>
        <maven.test.redirectTestOutputToFile>true</maven.test.redirectTestOutputToFile>
        <test.logging>"-Djava.util.logging.config.file=${maven.multiModuleProjectDirectory}/.ci/logging.properties"</test.logging>
      </properties>
    </profile>
  </profiles>
</project>
