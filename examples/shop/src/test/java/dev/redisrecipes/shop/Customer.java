package dev.redisrecipes.shop;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;

/** Talks to one instance over HTTP, and gives each answer as its status and its body. */
record Customer(int port) {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  String get(String path) {
    return send("GET", path).join();
  }

  String put(String path) {
    return send("PUT", path).join();
  }

  CompletableFuture<String> send(String method, String path) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .build();
    return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString())
        .thenApply(response -> response.statusCode() + " " + response.body());
  }
}
