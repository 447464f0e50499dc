<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.redisrecipes</groupId>
    <artifactId>recipes-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>proof</artifactId>
  <name>Proof</name>
  <description>Tests of the whole: chaos, leaks, the storage format and the manual.</description>

  <dependencies>
    <dependency>
      <groupId>dev.redisrecipes</groupId>
      <artifactId>recipes-locks</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.redisrecipes</groupId>
      <artifactId>recipes-queues</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.redisrecipes</groupId>
      <artifactId>recipes-search</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.redisrecipes</groupId>
      <artifactId>recipes-social</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.redisrecipes</groupId>
      <artifactId>recipes-web</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- These three are for the snippets of the manual. -->
    <dependency>
      <groupId>dev.redisrecipes</groupId>
      <artifactId>recipes-spring-boot-starter</artifactId>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>org.springframework.boot</groupId>
          <artifactId>spring-boot-starter-logging</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-test</artifactId>
      <version>${spring-boot.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.redisrecipes</groupId>
      <artifactId>recipes-core</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.redisrecipes</groupId>
      <artifactId>server-embedded</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.redisson</groupId>
      <artifactId>redisson</artifactId>
      <version>4.8.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.install.skip>true</maven.install.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
