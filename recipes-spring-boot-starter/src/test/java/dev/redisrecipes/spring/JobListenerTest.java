package dev.redisrecipes.spring;

import static dev.redisrecipes.testing.Eventually.eventually;
import static dev.redisrecipes.testing.Eventually.holdsFor;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Codec;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.TypeOf;
import dev.redisrecipes.queues.Job;
import dev.redisrecipes.queues.JobQueue;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.samples.SampleListener;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

class JobListenerTest extends Applications {
  record Email(String to) {}

  static class Mailer {
    final BlockingQueue<Object> seen = new LinkedBlockingQueue<>();

    @JobListener("mail")
    void send(Email email) {
      seen.add(email);
    }

    @JobListener(value = "${bulk.queue:bulk}", concurrency = "${bulk.threads:2}")
    void sendAll(Job<List<Email>> job) {
      seen.add(job.payload().get(0));
    }
  }

  @Test
  void methodsGetThePayloadOrTheJobEvenOfALazyBean() throws Exception {
    var context = start(application(Mailer.class).lazyInitialization(true));
    Recipes producer = client();

    JobQueue.of(producer, "mail", Email.class).add(new Email("ada"));
    assertThat(context.getBean(Mailer.class).seen.take()).isEqualTo(new Email("ada"));
    JobQueue.of(producer, "bulk", Codec.json(new TypeOf<List<Email>>() {}))
        .add(List.of(new Email("bob")));
    assertThat(context.getBean(Mailer.class).seen.take()).isEqualTo(new Email("bob"));
  }

  @Test
  void workersStartOnlyWhenReadyAndAgainAfterAPause() throws Exception {
    JobQueue<Email> mail = JobQueue.of(client(), "mail", Email.class);
    mail.add(new Email("ada"));
    ApplicationRunner slowStart =
        arguments -> holdsFor(ofMillis(300), () -> mail.counts().waiting() == 1);

    var context =
        start(application(Mailer.class).initializers(bean(ApplicationRunner.class, slowStart)));
    assertThat(context.getBean(Mailer.class).seen.take()).isEqualTo(new Email("ada"));

    context.stop();
    mail.add(new Email("bob"));
    holdsFor(ofMillis(200), () -> mail.counts().waiting() == 1);
    context.start();
    assertThat(context.getBean(Mailer.class).seen.take()).isEqualTo(new Email("bob"));
  }

  @Test
  void anInstanceCanLeaveTheJobsToOthers() {
    JobQueue<Email> mail = JobQueue.of(client(), "mail", Email.class);
    mail.add(new Email("ada"));

    start(application(Mailer.class), "recipes.workers.enabled=false");

    holdsFor(ofMillis(200), () -> mail.counts().waiting() == 1);
  }

  @Test
  void aBeanInSpringsOwnPackageIsFound() {
    var context = start(SampleListener.class);
    JobQueue.of(client(), "sample", String.class).add("job");

    assertThat(context.getBean(SampleListener.class).handled)
        .succeedsWithin(Duration.ofSeconds(10));
  }

  static class Slow implements DisposableBean {
    final CountDownLatch started = new CountDownLatch(1);
    final CountDownLatch mayFinish = new CountDownLatch(1);
    final List<String> events = new CopyOnWriteArrayList<>();

    @JobListener("slow")
    void work(String payload) throws InterruptedException {
      started.countDown();
      mayFinish.await();
      events.add("finished");
    }

    @Override
    public void destroy() {
      events.add("destroyed");
    }
  }

  @Test
  void runningJobsFinishBeforeAnyBeanIsDestroyed() throws Exception {
    var context = start(Slow.class);
    Slow slow = context.getBean(Slow.class);
    JobQueue<String> queue = JobQueue.of(client(), "slow", String.class);
    queue.addAll(List.of("first", "second"));
    slow.started.await();

    CompletableFuture<Void> closing = CompletableFuture.runAsync(context::close);
    holdsFor(ofMillis(500), () -> !closing.isDone());
    slow.mayFinish.countDown();
    closing.join();

    assertThat(slow.events).endsWith("finished", "destroyed");
    assertThat(queue.counts().running()).isZero();
    assertThat(queue.counts().waiting()).isEqualTo(3 - slow.events.size());
  }

  @EnableTransactionManagement
  static class Failing {
    @Bean
    JobQueue<Email> mail(Recipes recipes) {
      return JobQueue.builder(recipes, "mail", Email.class).attempts(1).build();
    }

    @JobListener("mail")
    @Transactional
    public void send(Email email) throws IOException {
      throw new IOException("in a transaction: " + Transactions.isActive());
    }
  }

  @Test
  void theQueuesBeanGivesTheAttemptsAndTheCallPassesTheProxy() {
    start(Failing.class, MemoryTransactions.class);
    JobQueue<Email> mail = JobQueue.of(client(), "mail", Email.class);
    String id = mail.add(new Email("ada"));

    eventually().until(() -> mail.counts().dead() == 1);
    assertThat(mail.find(id).orElseThrow().error().orElseThrow())
        .startsWith("java.io.IOException: in a transaction: true");
  }

  static class TwoParameters {
    @JobListener("q")
    void wrong(String a, String b) {}
  }

  static class Asynchronous {
    @JobListener("q")
    @Async
    void wrong(String a) {}
  }

  static class Untyped {
    @JobListener("q")
    void wrong(Job<?> job) {}
  }

  static class Abstract {
    @JobListener("q")
    void wrong(Runnable payload) {}
  }

  static class NoThreads {
    @JobListener(value = "q", concurrency = "0")
    void wrong(String a) {}
  }

  static class Unresolved {
    @JobListener("${no.such.queue}")
    void wrong(String a) {}
  }

  static class OtherType {
    @Bean
    JobQueue<Email> mail(Recipes recipes) {
      return JobQueue.of(recipes, "mail", Email.class);
    }

    @JobListener("mail")
    void wrong(String a) {}
  }

  static class Second {
    @JobListener("mail")
    void wrong(Email email) {}
  }

  @Test
  void aWrongMethodFailsTheStartByName() {
    Map.of(
            TwoParameters.class,
            "one parameter",
            Asynchronous.class,
            "@Async",
            Untyped.class,
            "type of the payload",
            Abstract.class,
            "Runnable is abstract",
            NoThreads.class,
            "concurrency must be from 1",
            Unresolved.class,
            "no.such.queue",
            OtherType.class,
            "queue bean mail holds")
        .forEach(
            (type, cause) ->
                assertThatThrownBy(() -> start(type))
                    .hasMessageContainingAll(type.getName() + ".wrong", cause));
    assertThatThrownBy(() -> start(Mailer.class, Second.class))
        .hasMessageContainingAll("Second.wrong", "Mailer.send already handles");
  }
}
