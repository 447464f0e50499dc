package dev.redisrecipes.shop;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.search.Document;
import dev.redisrecipes.search.SearchIndex;
import java.util.List;
import java.util.Optional;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

/** The products, searchable by whatever a customer types. */
@Service
class Catalog implements ApplicationRunner {
  /** Stands in for a database. */
  private static final List<Product> PRODUCTS =
      List.of(
          new Product("kettle", "Électric kettle, 1.7 litres", 3900),
          new Product("teapot", "Cast iron teapot", 5400),
          new Product("phone", "华为 Mate60 智能手机", 79900));

  private final SearchIndex index;

  Catalog(Recipes recipes) {
    index = SearchIndex.of(recipes, "products");
  }

  @Override
  public void run(ApplicationArguments arguments) {
    index.putAll(
        PRODUCTS.stream()
            .map(
                product ->
                    Document.of(product.id())
                        .text("name", product.name())
                        .value(product, Product.class))
            .toList());
  }

  List<Product> search(String typed) {
    return index.search(typed).hits().stream()
        .flatMap(hit -> hit.value(Product.class).stream())
        .toList();
  }

  /** However many ask for a product at once, on whichever instances, the database is read once. */
  @Cacheable("products")
  Optional<Product> find(String id) {
    return PRODUCTS.stream().filter(product -> product.id().equals(id)).findFirst();
  }
}
