package dev.redisrecipes.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SocialExamplesTest {
  @Test
  void timelines() throws Exception {
    assertThat(Examples.outputOf(TimelinesExample::main))
        .containsExactly("Notes on the engine", "Posted before Bob came", "Bob may know cy");
  }

  @Test
  void chat() throws Exception {
    assertThat(Examples.outputOf(ChatExample::main))
        .containsExactly("Unread: {order-7=1}", "1 Where is my parcel?", "2 It has just come");
  }

  @Test
  void articleBoard() throws Exception {
    assertThat(Examples.outputOf(ArticleBoardExample::main))
        .containsExactly("COUNTED", "UNCHANGED", "2 Fair locks", "1 Green tea", "In java: 1");
  }

  @Test
  void likes() throws Exception {
    assertThat(Examples.outputOf(LikesExample::main))
        .containsExactly("{sunset=2, cat=1, lunch=0}", "Ada likes [sunset]");
  }

  @Test
  void raffle() throws Exception {
    List<String> output = Examples.outputOf(RaffleExample::main);
    assertThat(output).startsWith("4 have entered").endsWith(output.get(2), output.get(2));
  }

  @Test
  void users() throws Exception {
    assertThat(Examples.outputOf(UsersExample::main))
        .containsExactly("Élodie has signed up", "ÉLODIE is taken", "{city=Lyon}");
  }
}
