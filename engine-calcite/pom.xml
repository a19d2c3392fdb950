<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.anabranch</groupId>
    <artifactId>anabranch</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>engine-calcite</artifactId>
  <description>SQL through Apache Calcite: the JDBC driver, and plans from Calcite's relational trees.</description>

  <dependencies>
    <dependency>
      <groupId>dev.anabranch</groupId>
      <artifactId>engine-operators</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.calcite</groupId>
      <artifactId>calcite-core</artifactId>
    </dependency>
    <!-- Calcite's own compiler, at its version. Calcite needs it only at run time. -->
    <dependency>
      <groupId>org.codehaus.janino</groupId>
      <artifactId>janino</artifactId>
      <version>3.1.12</version>
    </dependency>
    <dependency>
      <groupId>org.codehaus.janino</groupId>
      <artifactId>commons-compiler</artifactId>
      <version>3.1.12</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <version>2.6.260</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <!-- The classes that the tests' models name. Calcite loads none that is not listed. -->
            <calcite.model.classes.allowed>org.apache.calcite.adapter.jdbc.JdbcSchema$Factory,org.apache.calcite.adapter.java.ReflectiveSchema$Factory,dev.anabranch.calcite.</calcite.model.classes.allowed>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <!-- Calcite's own jars are not modules, so this one is only named. -->
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>dev.anabranch.calcite</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
