package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.social.Article;
import dev.redisrecipes.social.ArticleBoard;
import dev.redisrecipes.social.ArticleList;
import dev.redisrecipes.social.Vote;

/** A front page that votes and time rank. */
public final class ArticleBoardExample {
  private ArticleBoardExample() {}

  public static void main(String[] args) {
    try (Recipes recipes = Recipes.connect(args[0])) {
      ArticleBoard board = ArticleBoard.of(recipes, "news");
      Article locks = board.post("ada", "Fair locks", "https://example.com/locks");
      board.post("bob", "Green tea", "https://example.com/tea");
      board.addToGroup(locks.id(), "java");
      System.out.println(board.vote("cy", locks.id(), Vote.UP));
      System.out.println(board.vote("cy", locks.id(), Vote.UP));

      for (Article article : board.list(ArticleList.byScore(), 25).items()) {
        System.out.println(article.upVotes() + " " + article.title());
      }
      System.out.println("In java: " + board.count(ArticleList.byTime().inGroup("java")));
    }
  }
}
