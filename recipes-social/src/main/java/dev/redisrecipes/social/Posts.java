package dev.redisrecipes.social;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Outbox;
import dev.redisrecipes.spi.Progress;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The posts themselves, each in the partition of its id. They are the truth that timelines point
 * to.
 */
record Posts(Spread spread) {
  private static final Script POST = Script.load(Posts.class, "post", Effect.ONCE);
  private static final Script DELETE = Script.load(Posts.class, "delete-post", Effect.ONCE);
  private static final Script ERASE = Script.load(Posts.class, "erase-post", Effect.CONFIRMED);
  private static final int POSTS_IN_A_STEP = 32;
  private static final int MOST_IN_A_READ = 100;

  /** A post that is ready to send, and its place among the caller's. */
  private static final class Draft {
    final NewPost post;
    final String id;
    final byte[] content;
    final int place;

    Draft(NewPost post, String id, int place) {
      this.post = post;
      this.id = id;
      this.content = post.content.encode();
      this.place = place;
    }
  }

  /** Stores and delivers posts, and returns each as it is stored. */
  List<Post> addAll(List<NewPost> posts, Reach reach) {
    List<Draft> drafts = new ArrayList<>();
    for (NewPost post : posts) {
      drafts.add(
          new Draft(post, post.id == null ? newIdBeside(post.author) : post.id, drafts.size()));
    }
    Map<Integer, Post> stored = new TreeMap<>();
    Progress.inTurn(
            spread.batches(drafts, draft -> draft.id, POSTS_IN_A_STEP), batch -> add(batch, reach))
        .forEach(stored::putAll);
    stored.forEach(
        (place, post) ->
            checkArgument(
                post.author().equals(posts.get(place).author),
                "The id %s belongs to a post of another author",
                post.id()));
    return List.copyOf(stored.values());
  }

  boolean delete(String author, String id, Reach reach) {
    Key partition = spread.partitionOf(id);
    Reply step =
        spread.write(
            DELETE
                .call(partition, Outbox.keyIn(partition), key(id))
                .arg(reach.word())
                .arg(author)
                .arg(id));
    if (step.asBytes().length == 0) {
      return false;
    }
    spread.outbox.finish(partition, step);
    return true;
  }

  /** Deletes posts with no step, for a caller that goes on to withdraw them. */
  void erase(List<PostRef> refs) {
    spread.writeAll(
        Lists.transform(
            refs, ref -> ERASE.call(spread.partitionOf(ref.id), key(ref.id)).arg(ref.header())));
  }

  /** A read of posts, whose calls can share a round trip with others that follow them. */
  record Lookup(Spread spread, List<List<String>> batches) {
    List<Call> calls(Effect effect) {
      List<Call> calls = new ArrayList<>();
      for (List<String> batch : batches) {
        Key posts = spread.partitionOf(batch.get(0)).part("post");
        Call call = Call.command(effect, "MGET");
        batch.forEach(id -> call.key(posts.part(id)));
        calls.add(call);
      }
      return calls;
    }

    Map<String, byte[]> found(List<Reply> replies) {
      Iterator<Reply> reply = replies.iterator();
      Map<String, byte[]> found = new HashMap<>();
      for (List<String> batch : batches) {
        Reply posts = reply.next();
        for (int i = 0; i < batch.size(); i++) {
          if (!posts.get(i).isNil()) {
            found.put(batch.get(i), posts.get(i).asBytes());
          }
        }
      }
      return found;
    }
  }

  Lookup lookUp(List<String> ids) {
    return new Lookup(spread, spread.batches(ids, id -> id, MOST_IN_A_READ));
  }

  /** The stored posts that exist, by id. */
  Map<String, byte[]> read(Effect effect, List<String> ids) {
    Lookup lookup = lookUp(ids);
    return lookup.found(spread.readAll(lookup.calls(effect)));
  }

  /** The stored posts of the refs that still stand for one, in their order. */
  Map<PostRef, byte[]> resolve(Effect effect, List<PostRef> refs) {
    return alive(refs, read(effect, Lists.transform(refs, ref -> ref.id)));
  }

  static Map<PostRef, byte[]> alive(List<PostRef> refs, Map<String, byte[]> byId) {
    Map<PostRef, byte[]> alive = new LinkedHashMap<>();
    for (PostRef ref : refs) {
      byte[] post = byId.get(ref.id);
      if (post != null && ref.begins(post)) {
        alive.put(ref, post);
      }
    }
    return alive;
  }

  static Post decode(String id, byte[] stored) {
    return decode(id, stored, Content::decode);
  }

  private static Post decode(String id, byte[] stored, Function<ByteBuffer, Content> rest) {
    return Packed.decode(
        ByteBuffer.wrap(stored),
        in -> {
          Instant time = Packed.instant(Packed.number(in, 7));
          String author = Packed.name(in.position(14));
          Content content = rest.apply(in);
          return new Post(id, author, time, content.text(), content.attributes());
        },
        () -> "post " + id);
  }

  private Map<Integer, Post> add(List<Draft> batch, Reach reach) {
    Key partition = spread.partitionOf(batch.get(0).id);
    Call call = POST.call(partition, Outbox.keyIn(partition));
    batch.forEach(draft -> call.key(key(draft.id)));
    call.arg(reach.word());
    for (Draft draft : batch) {
      Instant time = draft.post.time;
      call.arg(draft.post.author)
          .arg(draft.id)
          .arg(time == null ? "" : Long.toString(Packed.micros(time)))
          .arg(draft.content);
    }
    Iterator<Reply> reply = spread.write(call).items().iterator();
    spread.outbox.finish(partition, reply.next(), new FanOut(spread)::runFresh);
    Map<Integer, Post> stored = new HashMap<>();
    for (Draft draft : batch) {
      stored.put(
          draft.place,
          decode(
              draft.id,
              reply.next().asBytes(),
              in -> in.hasRemaining() ? Content.decode(in) : draft.post.content));
    }
    return stored;
  }

  /** An author's posts then share one clock, which orders them, and one read fetches many. */
  private String newIdBeside(String author) {
    Key wanted = spread.partitionOf(author);
    String id;
    do {
      id = Spread.newId(spread.backend);
    } while (!spread.partitionOf(id).equals(wanted));
    return id;
  }

  private Key key(String id) {
    return spread.key("post", id);
  }
}
