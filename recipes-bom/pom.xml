<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.redisrecipes</groupId>
  <artifactId>recipes-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <name>Recipes: bill of materials</name>
  <description>One version for every module of Recipes for Redis.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.redisrecipes</groupId>
        <artifactId>server-embedded</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.redisrecipes</groupId>
        <artifactId>recipes-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.redisrecipes</groupId>
        <artifactId>recipes-locks</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.redisrecipes</groupId>
        <artifactId>recipes-queues</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.redisrecipes</groupId>
        <artifactId>recipes-search</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.redisrecipes</groupId>
        <artifactId>recipes-social</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.redisrecipes</groupId>
        <artifactId>recipes-web</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.redisrecipes</groupId>
        <artifactId>recipes-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
