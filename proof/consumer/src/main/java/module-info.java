module shop {
  requires dev.redisrecipes.core;
  requires dev.redisrecipes.embedded;
  requires dev.redisrecipes.locks;
}
