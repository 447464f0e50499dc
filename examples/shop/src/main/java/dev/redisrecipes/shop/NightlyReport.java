package dev.redisrecipes.shop;

import dev.redisrecipes.spring.OncePerTick;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Every instance has the timer, and one of them reports. */
@Component
class NightlyReport {
  private static final Logger LOG = LoggerFactory.getLogger(NightlyReport.class);

  /** For whatever mails or files the report. */
  record Sales(long sold) {}

  private final FlashSale sale;
  private final ApplicationEventPublisher events;

  NightlyReport(FlashSale sale, ApplicationEventPublisher events) {
    this.sale = sale;
    this.events = events;
  }

  @Scheduled(cron = "${shop.report-cron}", zone = "UTC")
  @OncePerTick("nightly-report")
  void report() {
    Sales sales = new Sales(sale.levels().sold());
    LOG.info("Sold {} teapots so far", sales.sold());
    events.publishEvent(sales);
  }
}
