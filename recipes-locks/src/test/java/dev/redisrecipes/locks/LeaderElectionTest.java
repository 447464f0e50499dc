package dev.redisrecipes.locks;

import static dev.redisrecipes.testing.Eventually.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.testing.FaultProxy;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeaderElectionTest extends LineFixture {
  private final List<String> events = new CopyOnWriteArrayList<>();
  private final List<Long> tokens = new CopyOnWriteArrayList<>();

  private Candidacy stand(Recipes client, String name, boolean blocks) {
    long before = requests();
    Candidacy candidacy =
        LeaderElection.builder(client, "scheduler")
            .lease(ofSeconds(2))
            .build()
            .stand(
                name,
                new LeaderElection.Listener() {
                  @Override
                  public void onElected(long token) throws InterruptedException {
                    tokens.add(token);
                    events.add("+" + name);
                    new CountDownLatch(blocks ? 1 : 0).await();
                  }

                  @Override
                  public void onDeposed() {
                    events.add(
                        (Thread.currentThread().isInterrupted() ? "interrupted " : "-") + name);
                  }
                });
    eventually().until(() -> requests() > before && !events.isEmpty());
    return candidacy;
  }

  private void awaitEvents(String... expected) {
    eventually().untilAsserted(() -> assertThat(events).containsExactly(expected));
  }

  @Test
  void candidatesLeadInTurnAndAreToldBeforeTheNextOne() {
    LeaderElection election = LeaderElection.of(recipes, "scheduler");
    assertThat(election.leader()).isEmpty();
    Recipes closing = client();
    Candidacy first = stand(recipes, "北京 @1\0", true);
    stand(closing, "b", false);
    Candidacy third = stand(recipes, "c", false);
    assertThat(election.leader().orElseThrow().name()).isEqualTo("北京 @1\0");
    assertThat(first.token()).hasValue(election.leader().orElseThrow().holder().token());

    first.stepDown();
    assertThat(first.isLeader()).isFalse();
    eventually()
        .until(
            () ->
                election.candidates().equals(List.of("b", "c", "北京 @1\0"))
                    && events.contains("+b"));
    first.close();
    closing.close();
    eventually().until(third::isLeader);
    third.close();

    awaitEvents("+北京 @1\0", "-北京 @1\0", "+b", "-b", "+c", "-c");
    assertThat(tokens).isSorted().doesNotHaveDuplicates();
    awaitNoKeys();
  }

  @Test
  void aLeaderThatStepsDownByItselfIsInterrupted() {
    CompletableFuture<Candidacy> self = new CompletableFuture<>();
    self.complete(
        LeaderElection.of(recipes, "scheduler")
            .stand(
                "a",
                token -> {
                  tokens.add(token);
                  if (tokens.size() == 1) {
                    self.get().stepDown();
                  }
                  new CountDownLatch(1).await();
                }));
    eventually().until(() -> tokens.size() == 2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aListenerThatHangsAfterEndingItsOwnTermHoldsUpNobody(boolean byThrowing) {
    CompletableFuture<Candidacy> self = new CompletableFuture<>();
    CompletableFuture<Boolean> unstuck = new CompletableFuture<>();
    Recipes impatient = client(proxy().uri(), builder -> builder.timeLimit(ofSeconds(1)));
    self.complete(
        LeaderElection.of(impatient, "scheduler")
            .stand(
                "a",
                new LeaderElection.Listener() {
                  @Override
                  public void onElected(long token) throws Exception {
                    if (byThrowing) {
                      throw new IOException("An expected failure");
                    }
                    self.get().stepDown();
                  }

                  @Override
                  public void onDeposed() {
                    events.add("-a");
                    unstuck.join();
                  }
                }));
    try {
      awaitEvents("-a");
      eventually().until(LeaderElection.of(recipes, "scheduler").stand("b", token -> {})::isLeader);
    } finally {
      unstuck.complete(true);
    }
  }

  @Test
  void aLeaderThatIsCutOffLearnsItFirstAndStandsAgain() {
    FaultProxy proxy = proxy();
    stand(client(proxy.uri(), builder -> builder.timeLimit(ofMillis(700))), "a", true);
    Candidacy second = stand(recipes, "b", false);
    proxy.block();
    awaitEvents("+a", "-a", "+b");
    proxy.heal();
    eventually()
        .until(
            () -> LeaderElection.of(recipes, "scheduler").candidates().equals(List.of("b", "a")));
    assertThat(LeaderElection.of(recipes, "scheduler").forceRelease()).isTrue();
    awaitEvents("+a", "-a", "+b", "-b", "+a");
    assertThat(second.isLeader()).isFalse();
  }

  @Test
  void aListenerThatThrowsStepsDownAndOneMayCloseItsOwnCandidacy() throws Exception {
    CompletableFuture<Candidacy> self = new CompletableFuture<>();
    self.complete(
        LeaderElection.of(recipes, "scheduler")
            .stand(
                "a",
                token -> {
                  tokens.add(token);
                  if (tokens.size() == 1) {
                    throw new IOException("An expected failure");
                  }
                  self.get().close();
                }));
    eventually().until(() -> tokens.size() == 2 && keys().isEmpty());
    assertThat(self.get().isLeader()).isFalse();
  }
}
