package dev.redisrecipes.shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.redisrecipes.spring.AutoConfigureEmbeddedRedis;
import dev.redisrecipes.spring.EmbeddedRedisControl;
import java.net.URLEncoder;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.DefaultApplicationArguments;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest(
    webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
    properties = {
      "server.address=127.0.0.1",
      "logging.level.root=error",
      "spring.main.banner-mode=off"
    })
@AutoConfigureEmbeddedRedis
class ShopTest {
  @Autowired EmbeddedRedisControl redis;
  @Autowired List<ApplicationRunner> stockTheShelves;
  private Customer customer;

  @BeforeEach
  void openAfresh(@Value("${local.server.port}") int port) throws Exception {
    customer = new Customer(port);
    redis.clear();
    for (ApplicationRunner runner : stockTheShelves) {
      runner.run(new DefaultApplicationArguments());
    }
  }

  @Test
  void productsAreFoundAsPeopleTypeThem() {
    assertThat(customer.get("/products?q=ELECTRIC")).contains("kettle").doesNotContain("teapot");
    assertThat(customer.get("/products?q=" + URLEncoder.encode("华为手机", UTF_8))).contains("Mate60");
    assertThat(customer.get("/products?q=bicycle")).isEqualTo("200 []");
  }

  @Test
  void aProductIsCachedAndTheActuatorSaysSo() {
    assertThat(customer.get("/products/teapot"))
        .contains("Cast iron")
        .isEqualTo(customer.get("/products/teapot"));
    assertThat(customer.get("/products/bicycle")).startsWith("404");

    assertThat(customer.get("/actuator/metrics/recipes.cache.gets?tag=result:hit"))
        .contains("\"value\":1.0");
    await()
        .atMost(ofSeconds(30))
        .untilAsserted(
            () ->
                assertThat(customer.get("/actuator/health"))
                    .startsWith("200")
                    .contains("\"recipes\":{\"status\":\"UP\"}"));
  }

  @Test
  void anOrderCanBeSentAgainButABuyerGetsOneTeapot() {
    assertThat(customer.put("/orders/1?buyer=ada")).isEqualTo("200 \"RESERVED\"");
    assertThat(customer.put("/orders/1?buyer=ada")).isEqualTo("200 \"ALREADY_RESERVED\"");
    assertThat(customer.put("/orders/2?buyer=ada")).isEqualTo("409 \"OVER_LIMIT\"");
    assertThat(customer.put("/orders/3?buyer=")).isEqualTo("400 The buyer is empty");
  }

  @Test
  void anOrderThatIsNotPaidInTimeIsCancelled() {
    assertThat(customer.put("/orders/paid?buyer=ada")).startsWith("200");
    assertThat(customer.put("/orders/unpaid?buyer=bob")).startsWith("200");
    assertThat(customer.put("/orders/paid/payment")).isEqualTo("200 \"CONFIRMED\"");

    redis.advanceClock(ofMinutes(15));

    await().atMost(ofSeconds(30)).until(() -> customer.get("/orders/unpaid").contains("RELEASED"));
    assertThat(customer.put("/orders/unpaid/payment")).isEqualTo("409 \"RELEASED\"");
    assertThat(customer.get("/sale")).contains("\"available\":4", "\"reserved\":0", "\"sold\":1");
  }
}
