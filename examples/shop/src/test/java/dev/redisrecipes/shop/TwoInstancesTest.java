package dev.redisrecipes.shop;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.embedded.junit.RedisProcess;
import dev.redisrecipes.queues.JobQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;

/** Two instances share the sale, the jobs and the report on a real Redis. */
class TwoInstancesTest {
  private final Queue<NightlyReport.Sales> reports = new ConcurrentLinkedQueue<>();

  @Test
  void theyShareTheWorkAndOneGoesOnAlone() {
    assumeTrue(RedisProcess.isInstalled());
    try (RedisProcess redis = RedisProcess.start();
        ConfigurableApplicationContext first = start(redis);
        ConfigurableApplicationContext second = start(redis)) {
      List<Customer> customers = List.of(customerOf(first), customerOf(second));

      List<CompletableFuture<String>> rush =
          IntStream.range(0, 40)
              .mapToObj(i -> customers.get(i % 2).send("PUT", "/orders/" + i + "?buyer=" + i))
              .toList();
      List<String> reserved =
          IntStream.range(0, 40)
              .filter(i -> rush.get(i).join().startsWith("200"))
              .mapToObj(Integer::toString)
              .toList();
      assertThat(reserved).hasSize(5);
      assertThat(customers.get(0).put("/orders/" + reserved.get(0) + "/payment")).startsWith("200");

      // The report is due each second here. If both made it, six would come in under three.
      Instant start = Instant.now();
      reports.clear();
      await().atMost(ofSeconds(60)).until(() -> reports.size() >= 6);
      assertThat(Duration.between(start, Instant.now())).isGreaterThan(ofSeconds(3));

      SpringApplication.exit(first);
      JobQueue<String> unpaid =
          JobQueue.of(second.getBean(Recipes.class), "unpaid-orders", String.class);
      reserved.forEach(order -> unpaid.reschedule(order, Duration.ZERO));
      await()
          .atMost(ofSeconds(60))
          .untilAsserted(
              () ->
                  assertThat(customers.get(1).get("/sale"))
                      .contains("\"available\":4", "\"sold\":1"));
      reports.clear();
      await().atMost(ofSeconds(60)).until(() -> reports.contains(new NightlyReport.Sales(1)));
    }
  }

  private ConfigurableApplicationContext start(RedisProcess redis) {
    return new SpringApplicationBuilder(ShopApplication.class)
        .listeners(
            ApplicationListener.forPayload(
                payload -> {
                  if (payload instanceof NightlyReport.Sales sales) {
                    reports.add(sales);
                  }
                }))
        .run(
            "--spring.data.redis.url=" + redis.uri(),
            "--server.address=127.0.0.1",
            "--server.port=0",
            "--shop.report-cron=* * * * * *",
            "--logging.level.root=error",
            "--spring.main.banner-mode=off");
  }

  private static Customer customerOf(ConfigurableApplicationContext instance) {
    return new Customer(
        instance.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
  }
}
