package dev.redisrecipes.queues;

import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Script;

/** Where a queue is stored. Every script of it declares both keys. */
record QueueKeys(Backend backend, String name, Key jobs, Key index) {
  static QueueKeys of(Backend backend, String name) {
    Key jobs = backend.key("queue", name);
    return new QueueKeys(backend, name, jobs, jobs.part("index"));
  }

  Call call(Script script) {
    return script.call(jobs, index);
  }
}
