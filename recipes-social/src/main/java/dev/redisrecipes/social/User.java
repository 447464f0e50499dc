package dev.redisrecipes.social;

import java.util.Map;

/**
 * A user who has signed up.
 *
 * @param login as it was typed, without spaces around it
 */
public record User(String id, String login, Map<String, String> profile) {
  public User {
    profile = Map.copyOf(profile);
  }
}
