package dev.redisrecipes.examples.demo;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.social.Chat;
import dev.redisrecipes.social.ChatSubscription;
import dev.redisrecipes.social.Message;
import dev.redisrecipes.social.NewMessage;
import dev.redisrecipes.social.Post;
import dev.redisrecipes.social.Timelines;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One instance writes, and users on another miss nothing, online or not. */
final class SocialScene implements Scene {
  @Override
  public String title() {
    return "Timelines and chat";
  }

  @Override
  public void play(Stage stage) throws InterruptedException {
    try (Recipes east = stage.connect();
        Recipes west = stage.connect()) {
      Timelines timelines = Timelines.of(east, "main");
      timelines.followAll(
          IntStream.range(0, 200)
              .boxed()
              .collect(Collectors.toMap(i -> "fan " + i, i -> List.of("ada"))));
      timelines.post("ada", "The engine runs!");
      stage.say("ada", "posts to " + timelines.followerCount("ada") + " followers");
      stage.say(
          "fan 199",
          "reads " + Timelines.of(west, "main").home("fan 199", 20).map(Post::text).items());

      Chat adas = Chat.of(east, "main");
      String room = adas.createRoom(Set.of("ada", "bob"));
      NewMessage question = NewMessage.of("Are you there?").withId("tap-1");
      adas.send(room, "ada", question);
      adas.send(room, "ada", question);
      stage.say("ada", "taps send twice, while bob is offline");
      BlockingQueue<Message> screen = new LinkedBlockingQueue<>();
      try (ChatSubscription unused = Chat.of(west, "main").listen("bob", screen::add)) {
        stage.say("bob", "comes online and gets " + describe(screen.take()));
        adas.send(room, "ada", "Come and see");
        stage.say("bob", "hears " + describe(screen.take()));
      }
    }
  }

  private static String describe(Message message) {
    return "message " + message.id() + ": " + message.text();
  }
}
