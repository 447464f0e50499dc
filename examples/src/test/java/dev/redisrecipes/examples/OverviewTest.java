package dev.redisrecipes.examples;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.Page;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.compact.Location;
import dev.redisrecipes.compact.LocationStore;
import dev.redisrecipes.compact.ShardedHash;
import dev.redisrecipes.embedded.EmbeddedRedis;
import dev.redisrecipes.locks.DistributedLock;
import dev.redisrecipes.locks.FairSemaphore;
import dev.redisrecipes.locks.Lease;
import dev.redisrecipes.locks.RateLimiter;
import dev.redisrecipes.queues.JobOptions;
import dev.redisrecipes.queues.JobQueue;
import dev.redisrecipes.queues.Worker;
import dev.redisrecipes.search.Autocomplete;
import dev.redisrecipes.search.Document;
import dev.redisrecipes.search.Hit;
import dev.redisrecipes.search.Query;
import dev.redisrecipes.search.SearchIndex;
import dev.redisrecipes.social.Chat;
import dev.redisrecipes.social.Message;
import dev.redisrecipes.social.Post;
import dev.redisrecipes.social.Timelines;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Every family of recipes, side by side on one client, through its shortest calls. */
class OverviewTest {
  record Email(String to) {}

  @AutoClose private final EmbeddedRedis server = EmbeddedRedis.start();

  @Test
  void allRecipesShareOneClientWhichLeavesNoThread() throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (Recipes recipes = Recipes.connect(server.uri())) {
      try (Lease lease = DistributedLock.of(recipes, "invoice:42").acquire();
          Lease two = FairSemaphore.of(recipes, "gpus", 4).acquire(2)) {
        assertThat(lease.isHeld() && two.isHeld()).isTrue();
      }
      assertThat(RateLimiter.of(recipes, "api", 100, ofSeconds(1)).tryAcquire("user:7").allowed())
          .isTrue();

      Email email = new Email("ada@example.com");
      JobQueue<Email> mail = JobQueue.of(recipes, "mail", Email.class);
      mail.addAll(List.of(email));
      mail.add(email, JobOptions.defaults().withDelay(ofMinutes(5)).withPriority(9));
      BlockingQueue<Email> sent = new LinkedBlockingQueue<>();
      try (Worker unused = mail.work(8, job -> sent.add(job.payload()))) {
        assertThat(sent.take()).isEqualTo(email);
      }

      SearchIndex index = SearchIndex.of(recipes, "articles");
      index.put(Document.of("a1").text("body", "Fair locks").number("votes", 3).tag("lang", "en"));
      assertThat(index.search("lock +mutex -zookeeper").hits().get(0).id()).isEqualTo("a1");
      assertThat(index.search(Query.anyOf("how do fair locks work")).hits())
          .map(Hit::id)
          .containsExactly("a1");
      Autocomplete members = Autocomplete.of(recipes, "members");
      members.add("Élodie");
      assertThat(members.suggest("elo", 10)).containsExactly("Élodie");

      Timelines timelines = Timelines.of(recipes, "main");
      timelines.follow("bob", "ada");
      timelines.post("ada", "hello");
      Page<Post> page = timelines.home("bob", 20);
      assertThat(page.items()).map(Post::text).containsExactly("hello");
      Chat chat = Chat.of(recipes, "support");
      String room = chat.createRoom(Set.of("ada", "bob"));
      chat.send(room, "ada", "hi");
      List<Message> unread = chat.unread("bob", 100);
      assertThat(unread).map(Message::text).containsExactly("hi");
      chat.acknowledge("bob", unread);
      assertThat(chat.unread("bob", 100)).isEmpty();

      ShardedHash<String> emails = ShardedHash.of(recipes, "emails", String.class);
      emails.putAll(Map.of("ada", "ada@example.com"));
      assertThat(emails.get("ada")).contains("ada@example.com");
      LocationStore homes = LocationStore.of(recipes, "homes");
      homes.set(7, Location.of("US", "CA"));
      assertThat(homes.get(7)).contains(Location.of("US", "CA"));
    }
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> thread.getName().startsWith("recipes-"))
        .isSubsetOf(before);
  }
}
