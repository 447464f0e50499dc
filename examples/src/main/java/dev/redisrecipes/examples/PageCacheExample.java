package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.web.PageCache;

/** Product pages that are cached for each language, except for users who are signed in. */
public final class PageCacheExample {
  private PageCacheExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      PageCache<String> pages = PageCache.of(recipes, "shop", String.class);
      serve(pages, "en", false);
      serve(pages, "en", false);
      serve(pages, "fr", false);
      serve(pages, "en", true);
      pages.invalidate("teapot");
      serve(pages, "en", false);
    }
  }

  private static void serve(PageCache<String> pages, String language, boolean signedIn) {
    PageCache.Request request =
        PageCache.Request.of("teapot", "https://shop.example/products/teapot")
            .varyBy("language", language)
            .dynamicIf(signedIn);
    System.out.println(pages.get(request, () -> render(language)));
  }

  private static String render(String language) {
    System.out.println("Rendering");
    return "<html lang=" + language + ">";
  }
}
