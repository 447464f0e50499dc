package dev.redisrecipes.shop;

import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.web.Stock;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ShopController {
  private final Catalog catalog;
  private final FlashSale sale;

  ShopController(Catalog catalog, FlashSale sale) {
    this.catalog = catalog;
    this.sale = sale;
  }

  @GetMapping("/products")
  List<Product> search(@RequestParam("q") String typed) {
    return catalog.search(typed);
  }

  @GetMapping("/products/{id}")
  ResponseEntity<Product> product(@PathVariable("id") String id) {
    return ResponseEntity.of(catalog.find(id));
  }

  @GetMapping("/sale")
  Stock.Levels sale() {
    return sale.levels();
  }

  @PutMapping("/orders/{id}")
  ResponseEntity<Stock.Outcome> order(
      @PathVariable("id") String id, @RequestParam("buyer") String buyer) {
    Stock.Outcome outcome = sale.order(id, buyer);
    return answer(outcome.hasUnits(), outcome);
  }

  @PutMapping("/orders/{id}/payment")
  ResponseEntity<Stock.Status> pay(@PathVariable("id") String id) {
    Stock.Status status = sale.pay(id);
    return answer(status == Stock.Status.CONFIRMED, status);
  }

  @GetMapping("/orders/{id}")
  Stock.Status status(@PathVariable("id") String id) {
    return sale.status(id);
  }

  @ExceptionHandler
  ResponseEntity<String> badInput(IllegalArgumentException e) {
    return ResponseEntity.badRequest().contentType(MediaType.TEXT_PLAIN).body(e.getMessage());
  }

  /** Every request here can be sent again. */
  @ExceptionHandler({UnavailableException.class, OutcomeUnknownException.class})
  ResponseEntity<Void> outage() {
    return ResponseEntity.status(HttpStatus.SERVICE_UNAVAILABLE).build();
  }

  private static <T> ResponseEntity<T> answer(boolean accepted, T body) {
    return ResponseEntity.status(accepted ? HttpStatus.OK : HttpStatus.CONFLICT).body(body);
  }
}
