// BullMQ's side of the queue scenarios. Each line of input is a verb and a count of jobs, and is
// answered with the seconds that the work took. A wrong result ends the process.
import assert from 'node:assert';
import { createInterface } from 'node:readline';
import { Queue, Worker } from 'bullmq';

const [host, port] = process.argv.slice(2);
const connection = { host, port: Number(port) };
const queue = new Queue('peer', { connection });
// With its quotes, this is 100 bytes of JSON.
const payload = 'x'.repeat(98);

async function adding(count, work) {
  const before = await queue.getWaitingCount();
  const start = performance.now();
  await work();
  const seconds = (performance.now() - start) / 1000;
  assert.equal(await queue.getWaitingCount(), before + count);
  return seconds;
}

function addInBulk(count, opts) {
  return adding(count, async () => {
    for (let left = count; left > 0; left -= 1000) {
      await queue.addBulk(Array.from({ length: Math.min(left, 1000) }, () => ({ name: 'j', data: payload, opts })));
    }
  });
}

const verbs = {
  add: (count) =>
    adding(count, () => {
      let left = count;
      const caller = async () => {
        while (left-- > 0) await queue.add('j', payload);
      };
      return Promise.all(Array.from({ length: 64 }, caller));
    }),
  bulk: (count) => addInBulk(count, {}),
  'bulk-removing': (count) => addInBulk(count, { removeOnComplete: true }),
  async drain(count) {
    const worker = new Worker('peer', async (job) => assert.equal(job.data, payload), {
      connection, concurrency: 64, autorun: false,
    });
    await worker.waitUntilReady();
    const start = performance.now();
    await new Promise((resolve, reject) => {
      let left = count;
      worker.on('completed', () => --left === 0 && resolve()).on('failed', (job, error) => reject(error));
      worker.run().catch(reject);
    });
    const seconds = (performance.now() - start) / 1000;
    await worker.close();
    assert.equal(await queue.getWaitingCount(), 0);
    return seconds;
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [verb, count] = line.split(' ');
  console.log(await verbs[verb](Number(count)));
}
await queue.close();
