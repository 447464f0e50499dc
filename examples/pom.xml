<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.redisrecipes</groupId>
    <artifactId>recipes-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>examples</artifactId>
  <name>Examples</name>
  <description>A program to copy for each recipe, and the demo.</description>

  <dependencies>
    <dependency>
      <groupId>dev.redisrecipes</groupId>
      <artifactId>recipes-locks</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.redisrecipes</groupId>
      <artifactId>recipes-queues</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.redisrecipes</groupId>
      <artifactId>recipes-search</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.redisrecipes</groupId>
      <artifactId>recipes-social</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.redisrecipes</groupId>
      <artifactId>recipes-web</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.redisrecipes</groupId>
      <artifactId>server-embedded</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.install.skip>true</maven.install.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
  </properties>

  <profiles>
    <profile>
      <id>demo</id>
      <properties>
        <redis>embedded</redis>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <environmentVariables>
                    <REDIS_URI>${redis}</REDIS_URI>
                  </environmentVariables>
                  <arguments>
                    <argument>-Dfile.encoding=UTF-8</argument>
                    <argument>-Dorg.slf4j.simpleLogger.defaultLogLevel=error</argument>
                    <argument>-classpath</argument>
                    <classpath/>
                    <argument>dev.redisrecipes.examples.demo.Demo</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
