package dev.redisrecipes.examples;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.social.Chat;
import dev.redisrecipes.social.ChatSubscription;
import dev.redisrecipes.social.Message;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A member reads what came while they were away, and then listens. */
public final class ChatExample {
  private ChatExample() {}

  public static void main(String[] args) throws InterruptedException {
    try (Recipes recipes = Recipes.connect(args[0])) {
      Chat chat = Chat.of(recipes, "support");
      String room = chat.createRoom("order-7", Set.of("ada", "bob"));
      chat.send(room, "ada", "Where is my parcel?");

      System.out.println("Unread: " + chat.unreadCounts("bob"));
      List<Message> unread = chat.unread("bob", 100);
      unread.forEach(message -> System.out.println(message.id() + " " + message.text()));
      chat.acknowledge("bob", unread);

      BlockingQueue<Message> screen = new LinkedBlockingQueue<>();
      try (ChatSubscription unused = chat.listen("bob", screen::add)) {
        chat.send(room, "ada", "It has just come");
        Message live = screen.take();
        System.out.println(live.id() + " " + live.text());
        chat.acknowledge("bob", List.of(live));
      }
    }
  }
}
