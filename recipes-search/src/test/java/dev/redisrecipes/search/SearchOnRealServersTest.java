package dev.redisrecipes.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.redisrecipes.Recipes;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.embedded.junit.NeedsRedisProcess;
import dev.redisrecipes.embedded.junit.RedisProcess;
import dev.redisrecipes.testing.ClusterDeployment;
import dev.redisrecipes.testing.Servers;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@NeedsRedisProcess
class SearchOnRealServersTest {
  private static final List<Document> DOCUMENTS =
      IntStream.range(0, 3000)
          .mapToObj(n -> Document.of("d" + n).text("body", "common w" + n).value("v".repeat(300)))
          .toList();

  @Test
  void aFullRedisRefusesNewDataAndCanBeDrained() {
    try (RedisProcess server = RedisProcess.start();
        Recipes recipes = Recipes.connect(server.uri())) {
      SearchIndex index = SearchIndex.of(recipes, "full");
      Autocomplete names = Autocomplete.of(recipes, "full");
      index.putAll(DOCUMENTS);
      names.addAll(List.of("Ada", "Bob"));
      Servers.ask(server, jedis -> jedis.configSet("maxmemory", "1"));
      assertThatThrownBy(() -> index.put(Document.of("new"))).isInstanceOf(RefusedException.class);
      assertThatThrownBy(() -> names.add("Cy")).isInstanceOf(RefusedException.class);
      assertThat(names.remove("Ada")).isTrue();
      assertThat(names.suggest("", 5)).containsExactly("Bob");
      assertThat(index.deleteAll(Lists.transform(DOCUMENTS.subList(0, 2000), Document::id)))
          .isEqualTo(2000);
      assertThat(index.search("common").total()).isEqualTo(1000);
      index.drop();
      assertThat(index.size()).isZero();
    }
  }

  @Test
  void partitionsSpreadOverAClusterAndAreSearchedWhileASlotMigrates() {
    try (ClusterDeployment cluster = new ClusterDeployment(false);
        Recipes recipes = Recipes.connect(cluster.uri())) {
      SearchIndex index =
          SearchIndex.builder(recipes, "spread").partitions(6).cacheBytes(0).build();
      index.putAll(DOCUMENTS);
      Results before = index.search("common +w7");
      assertThat(before.total()).isEqualTo(3000);
      ClusterDeployment.Migration migration =
          cluster.beginMigration(recipes.backend().key("search", "spread", "1"));
      migration.moveKeys();
      assertThat(index.search("common +w7")).isEqualTo(before);
      migration.finish();
      index.putAll(DOCUMENTS);
      assertThat(index.search("common +w7")).isEqualTo(before);
    }
  }
}
