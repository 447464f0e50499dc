package dev.redisrecipes.examples;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LockExamplesTest {
  @Test
  void lock() throws Exception {
    assertThat(String.join("|", Examples.outputOf(LockExample::main)))
        .matches("Settling under token \\d+\\|Busy for everyone else\\|Settled again");
  }
}
