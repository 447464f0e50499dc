<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.redisrecipes</groupId>
    <artifactId>recipes-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>recipes-queues</artifactId>
  <name>Recipes: queues</name>
  <description>A reliable job queue, its workers, and topics.</description>

  <properties>
    <module.name>dev.redisrecipes.queues</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.redisrecipes</groupId>
      <artifactId>recipes-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.cronutils</groupId>
      <artifactId>cron-utils</artifactId>
      <version>9.2.1</version>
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
  </dependencies>
</project>
