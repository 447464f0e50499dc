package dev.redisrecipes.queues;

import static dev.redisrecipes.testing.Eventually.eventually;
import static dev.redisrecipes.testing.Eventually.holdsFor;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.testing.Background;
import dev.redisrecipes.testing.FaultProxy;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.JedisPubSub;

class WorkerTest extends QueueFixture {
  private final CountDownLatch gate = new CountDownLatch(1);

  @AfterEach
  void openGate() {
    gate.countDown();
  }

  private void block(Job<String> job) throws InterruptedException {
    note(job);
    gate.await();
  }

  @Test
  void handlersAndCallbacksHaveTheApplicationsClassLoader() throws Exception {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    ClassLoader application = new ClassLoader(before) {};
    BlockingQueue<ClassLoader> seen = new LinkedBlockingQueue<>();
    Runnable look = () -> seen.add(Thread.currentThread().getContextClassLoader());
    Thread.currentThread().setContextClassLoader(application);
    try {
      Recipes own = client();
      JobQueue<String> jobs = JobQueue.of(own, "loaders", String.class);
      closeLater(jobs.work(1, job -> look.run()));
      jobs.add("job");
      own.backend().timers().callBack(look);
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
    assertThat(List.of(seen.take(), seen.take())).containsOnly(application);
  }

  @Test
  void sixteenWorkersDeliverEachDueJobOnce() {
    List<Recipes> clients = List.of(client(), client());
    IntStream.range(0, 16).forEach(i -> queueOn(clients.get(i % 2)).work(4, this::note));
    queue.addAll(texts(1000), text -> NOW.withDelay(ofMillis(100 + Integer.parseInt(text) % 7)));
    awaitFinished();
    assertThat(seen).containsExactlyInAnyOrderElementsOf(texts(1000));
    clients.forEach(Recipes::close);
    recipes.close();
    assertThat(keys()).isEmpty();
  }

  @Test
  void aBusyWorkerHoardsNothing() {
    queue.addAll(texts(50));
    queue.work(3, this::block);
    eventually().until(() -> seen.size() == 3);
    assertThat(queue.counts().running()).isEqualTo(3);
    queueOn(client()).work(1, this::note);
    eventually().until(() -> seen.size() == 50);
  }

  @Test
  void aLeaseRenewsWhileTheHandlerRuns() throws Exception {
    builderOn(recipes).lease(ofMillis(1500)).build().work(1, this::block);
    queue.add("a");
    eventually().until(() -> seen.size() == 1);
    assertThat(queueOn(client()).poll(ofSeconds(2))).isEmpty();
    gate.countDown();
    awaitFinished();
    assertThat(seen).hasSize(1);
  }

  @Test
  void anythingThrownIsRetriedAndThenBuried() {
    List<JobEvent> events = new CopyOnWriteArrayList<>();
    JobQueue<String> quick =
        builderOn(recipes).attempts(3).backoff(ofMillis(1), ofMillis(5)).build();
    String id = quick.add("a");
    Worker.builder()
        .onOutcome(events::add)
        .serve(
            quick,
            job -> {
              throw new StackOverflowError("deep " + job.attempt());
            })
        .start();
    eventually().until(() -> queue.counts().dead() == 1 && events.size() == 3);
    assertThat(events)
        .extracting(JobEvent::outcome)
        .containsExactly(JobOutcome.RETRYING, JobOutcome.RETRYING, JobOutcome.DEAD);
    assertThat(queue.find(id).orElseThrow().error().orElseThrow()).contains("deep 3");
  }

  @Test
  void anUndecodableJobIsBuriedAtOnce() {
    queue.addAll(List.of("seven", "7"));
    JobQueue.of(recipes, "q", Integer.class).work(1, job -> seen.add("got " + job.payload()));
    awaitFinished();
    assertThat(seen).containsExactly("got 7");
    assertThat(paged(queue, JobState.DEAD, 5)).containsExactly("seven");
  }

  @Test
  void queuesAreServedInStrictOrder() {
    JobQueue<String> urgent = JobQueue.of(recipes, "urgent", String.class);
    queue.addAll(List.of("c", "d"));
    urgent.addAll(List.of("a", "b"));
    Worker.builder().serve(urgent, this::note).serve(queue, this::note).start();
    awaitFinished();
    assertThat(seen).containsExactly("a", "b", "c", "d");
  }

  @Test
  void queuesAreServedByWeight() {
    JobQueue<String> heavy = JobQueue.of(recipes, "heavy", String.class);
    queue.addAll(Collections.nCopies(40, "light"));
    heavy.addAll(Collections.nCopies(40, "heavy"));
    Worker.builder().serve(heavy, 3, this::note).serve(queue, 1, this::note).start();
    eventually().until(() -> seen.size() == 80);
    assertThat(Collections.frequency(seen.subList(0, 40), "heavy")).isBetween(29, 31);
    assertThatThrownBy(() -> Worker.builder().serve(heavy, 3, this::note).serve(queue, this::note))
        .hasMessageContaining("weight");
  }

  @Test
  void aTimeLimitFailsEvenAHandlerThatIgnoresTheInterrupt() {
    String id = queue.add("a");
    Worker worker =
        Worker.builder()
            .timeLimit(ofMillis(50))
            .serve(
                builderOn(recipes).attempts(1).build(),
                job -> {
                  job.onLost(() -> seen.add("told"));
                  Uninterruptibles.awaitUninterruptibly(gate);
                })
            .start();
    eventually().until(() -> queue.counts().dead() == 1 && seen.contains("told"));
    gate.countDown();
    worker.close();
    assertThat(queue.find(id).orElseThrow().error().orElseThrow()).contains("time limit of 50 ms");
  }

  @Test
  void closeLetsRunningJobsFinishAndClaimsNoMore() throws Exception {
    queue.addAll(texts(5));
    Worker worker = queue.work(2, this::block);
    eventually().until(() -> seen.size() == 2);
    Thread closing = new Thread(worker::close);
    closing.start();
    eventually().until(() -> closing.getState() == Thread.State.TIMED_WAITING);
    gate.countDown();
    closing.join();
    assertThat(drain(queue)).containsExactly("2", "3", "4");
  }

  @Test
  void closeHandsBackWhatOutlastsTheGracePeriod() throws Exception {
    queue.addAll(List.of("interruptible", "stubborn", "unclaimed"));
    Worker worker =
        queue.work(
            2,
            job -> {
              note(job);
              if (job.payload().equals("stubborn")) {
                Uninterruptibles.awaitUninterruptibly(gate);
              }
              gate.await();
            });
    eventually().until(() -> seen.size() == 2);
    worker.close(ofMillis(10));
    assertThat(queue.jobs(JobState.WAITING, 5).items())
        .allMatch(job -> job.failedAttempts() == 0)
        .extracting(JobInfo::payload)
        .containsExactly("interruptible", "stubborn", "unclaimed");
  }

  @Test
  void closingTheClientDrainsWorkersWhileOtherRecipesStillWork() throws Exception {
    AutoCloseable laterService = () -> seen.add("service closed");
    queue.add("a");
    queue.work(
        1,
        job -> {
          block(job);
          recipes.backend().service(AutoCloseable.class, backend -> laterService);
          seen.add("handled");
        });
    eventually().until(() -> seen.size() == 1);
    Thread closing = new Thread(recipes::close);
    closing.start();
    eventually().until(() -> closing.getState() == Thread.State.WAITING);
    gate.countDown();
    closing.join();
    assertThat(seen).containsExactly("a", "handled", "service closed");
    assertThat(keys()).isEmpty();
  }

  @Test
  void aHandlerMayCloseItsOwnWorker() {
    CompletableFuture<Worker> worker = new CompletableFuture<>();
    queue.addAll(texts(2));
    worker.complete(queue.work(1, job -> worker.join().close()));
    eventually().until(() -> queue.counts().pending() == 1);
    worker.join().close();
    assertThat(paged(queue, JobState.WAITING, 5)).containsExactly("1");
  }

  @Test
  void aListenerMayCloseItsOwnWorker() {
    CompletableFuture<Worker> worker = new CompletableFuture<>();
    queue.addAll(texts(2));
    worker.complete(
        Worker.builder()
            .gracePeriod(Duration.ofHours(1))
            .serve(queue, this::note)
            .onOutcome(
                event -> {
                  worker.join().close();
                  seen.add("returned");
                })
            .start());
    eventually().until(() -> seen.contains("returned"));
    worker.join().close();
    assertThat(paged(queue, JobState.WAITING, 5)).containsExactly("1");
  }

  @Test
  void aHandlerMayCloseTheClientAndItsJobStillCompletes() {
    Recipes own = client();
    queue.add("a");
    Worker.builder()
        .gracePeriod(Duration.ofHours(1))
        .serve(
            queueOn(own),
            job -> {
              own.close();
              note(job);
            })
        .start();
    awaitFinished();
    eventually().until(() -> catchThrowable(queueOn(own)::counts) instanceof IllegalStateException);
    assertThat(seen).containsExactly("a");
  }

  @Test
  void aSecondCloseOfTheClientAlsoWaitsForRunningJobs() throws Exception {
    Recipes own = client();
    queue.add("a");
    queueOn(own).work(1, this::block);
    eventually().until(() -> seen.size() == 1);
    List<Thread> closers = List.of(new Thread(own::close), new Thread(own::close));
    for (Thread closer : closers) {
      closer.start();
      eventually().until(() -> closer.getState() == Thread.State.WAITING);
    }
    assertThat(queueOn(own).counts().running()).isEqualTo(1);
    gate.countDown();
    for (Thread closer : closers) {
      closer.join();
    }
    assertThat(queue.counts().pending()).isZero();
  }

  @Test
  void anErrorThatCannotDescribeItselfStillFailsItsJob() {
    class Speechless extends RuntimeException {
      private static final long serialVersionUID = 1L;

      @Override
      public String getMessage() {
        throw new StackOverflowError();
      }
    }
    String id = queue.add("a");
    builderOn(recipes)
        .attempts(1)
        .build()
        .work(
            1,
            job -> {
              throw new Speechless();
            });
    eventually().until(() -> queue.counts().dead() == 1);
    assertThat(queue.find(id).orElseThrow().error().orElseThrow()).contains("Speechless");
  }

  @Test
  void aThrowingListenerSilencesNoOther() {
    queue.add("a");
    Worker.builder()
        .serve(queue, this::note)
        .onOutcome(
            event -> {
              throw new AssertionError("broken listener");
            })
        .onOutcome(event -> seen.add("told"))
        .start();
    eventually().until(() -> seen.equals(List.of("a", "told")));
  }

  @Test
  void anExecutorThatDropsATaskInSilenceIsAskedAgain() {
    AtomicBoolean dropped = new AtomicBoolean();
    queue.add("a");
    Worker.builder()
        .serve(queue, this::note)
        .executor(
            task -> {
              if (dropped.getAndSet(true)) {
                task.run();
              }
            })
        .start();
    awaitFinished();
    assertThat(seen).containsExactly("a");
  }

  @Test
  void jobsThatTheUsersExecutorCannotStartGoToOthers() {
    ExecutorService one = Executors.newSingleThreadExecutor(task -> new Thread(task, "mine"));
    queue.addAll(texts(4));
    Worker worker =
        Worker.builder()
            .concurrency(4)
            .executor(one)
            .serve(
                queue,
                job -> {
                  seen.add(Thread.currentThread().getName());
                  gate.await();
                })
            .start();
    eventually().until(() -> seen.size() == 1);
    queueOn(client()).work(1, this::note);
    eventually().until(() -> seen.size() == 4);
    gate.countDown();
    awaitFinished();
    worker.close();
    assertThat(seen).hasSize(4).containsOnlyOnce("mine");
    assertThat(one.isShutdown()).isFalse();
    one.shutdown();
  }

  @Test
  void anExecutorThatRefusesAtFirstLosesNothing() {
    AtomicBoolean refused = new AtomicBoolean();
    queue.addAll(texts(3));
    Worker.builder()
        .concurrency(2)
        .serve(queue, this::note)
        .executor(
            task -> {
              if (!refused.getAndSet(true)) {
                throw new RejectedExecutionException("full");
              }
              task.run();
            })
        .start();
    awaitFinished();
    assertThat(seen).containsExactlyInAnyOrderElementsOf(texts(3));
  }

  @Test
  void anIdleWorkerAsksOnceASecondAndIsWokenByAHint() throws Exception {
    FaultProxy proxy = proxy();
    queueOn(client(proxy.uri())).work(1, this::note);
    awaitIdleSessions(1);
    proxy.record();
    long start = System.nanoTime();
    holdsFor(
        ofMillis(300),
        () ->
            proxy.countSent("EVAL") <= 3 + Duration.ofNanos(System.nanoTime() - start).toSeconds());

    JedisPubSub spy =
        new JedisPubSub() {
          @Override
          public void onPSubscribe(String pattern, int count) {
            queue.add("a");
          }

          @Override
          public void onPMessage(String pattern, String channel, String message) {
            punsubscribe();
          }
        };
    Background.start(
            () -> {
              jedis.psubscribe(spy, redis.namespace() + ":wake:*");
              return true;
            })
        .join();
    eventually().until(() -> seen.equals(List.of("a")));
  }
}
