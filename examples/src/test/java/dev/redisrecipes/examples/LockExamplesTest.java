package dev.redisrecipes.examples;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LockExamplesTest {
  @Test
  void semaphore() throws Exception {
    assertThat(Examples.outputOf(SemaphoreExample::main))
        .containsExactly(
            "Training on 3 GPUs, 1 free", "Two more: not now", "Two more after adding one: yes");
  }

  @Test
  void readWriteLock() throws Exception {
    assertThat(Examples.outputOf(ReadWriteLockExample::main))
        .containsExactly("2 readers at once", "Rebuilt the catalog alone");
  }

  @Test
  void multiLock() throws Exception {
    assertThat(Examples.outputOf(MultiLockExample::main))
        .singleElement()
        .asString()
        .startsWith("Transferring under tokens");
  }

  @Test
  void runOnce() throws Exception {
    assertThat(Examples.outputOf(RunOnceExample::main))
        .containsExactly(
            "Instance 1 sends the report", "Instance 2 skips it", "Instance 3 skips it");
  }

  @Test
  void leaderElection() throws Exception {
    assertThat(Examples.outputOf(LeaderElectionExample::main))
        .containsExactly("pod-1 leads", "Everyone sees pod-1", "pod-1 no longer leads");
  }

  @Test
  void rateLimiter() throws Exception {
    assertThat(Examples.outputOf(RateLimiterExample::main))
        .containsExactly(
            "200, 2 left",
            "200, 1 left",
            "200, 0 left",
            "429, retry in 10 minutes",
            "Sent 5 messages, evenly spaced");
  }

  @Test
  void lock() throws Exception {
    assertThat(String.join("|", Examples.outputOf(LockExample::main)))
        .matches("Settling under token \\d+\\|Busy for everyone else\\|Settled again");
  }
}
