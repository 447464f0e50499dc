package dev.redisrecipes.examples;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StorageExamplesTest {
  @Test
  void compact() throws Exception {
    assertThat(Examples.outputOf(ShardedHashExample::main))
        .containsExactly("ada@example.com is one of 2", "manual.pdf: 2");
    assertThat(Examples.outputOf(ShardedSetExample::main))
        .containsExactly("9999 subscribers; 7 is one: false");
    assertThat(Examples.outputOf(LocationStoreExample::main))
        .containsExactly(
            "User 7 lives in CA", "Everyone: {FR=1, US=2}", "Friends in the US: {NY=1}");
    assertThat(Examples.outputOf(BloomFilterExample::main))
        .containsExactly("Fetching /a", "Fetching /b", "Skipping /a", "About 2 pages so far");
  }

  @Test
  void counters() throws Exception {
    assertThat(Examples.outputOf(CounterExample::main))
        .containsExactly("{/home=5, /about=0}", "Billed: 4096");
    assertThat(String.join("|", Examples.outputOf(IdSequenceExample::main)))
        .matches("Order \\d{16}\\|Tickets 1 and 2");
    assertThat(Examples.outputOf(UniqueCounterExample::main))
        .containsExactly("2 today, 3 this week");
    assertThat(Examples.outputOf(ActivityBitmapExample::main))
        .containsExactly("5 on either day, 1 on both", "Retention: 0.25");
    assertThat(Examples.outputOf(LeaderboardExample::main))
        .containsExactly("1. cy 100", "2. ada 40", "3. bob 40", "This week bob is number 2");
  }

  @Test
  void records() throws Exception {
    assertThat(Examples.outputOf(RecordStoreExample::main))
        .containsExactly("That login is taken", "User[login=Ada, city=Turin, visits=10]");
    assertThat(Examples.outputOf(RecentItemsExample::main))
        .containsExactly("[Jean, Jeff, Bob]", "[Jean, Jeff]");
  }
}
