package dev.redisrecipes.examples.demo;

/** One part of the demo. */
interface Scene {
  String title();

  void play(Stage stage) throws Exception;
}
