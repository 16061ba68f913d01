"""benchmarks/behaviours.cc for SimPy.

It prints the CPU seconds and the mean response of the model that its argument names.
"""

import random
import sys
import time
from statistics import fmean

import simpy

CUSTOMERS = 1_000_000
LOAD = 0.9
CLIENTS = 256


def start_queue(env, responses):
    arrivals = simpy.Store(env)

    def arrive():
        for _ in range(CUSTOMERS):
            yield env.timeout(random.expovariate(LOAD))
            yield arrivals.put(env.now)

    def serve():
        while True:
            arrival = yield arrivals.get()
            yield env.timeout(random.expovariate(1))
            responses.append(env.now - arrival)

    env.process(arrive())
    env.process(serve())


def start_lock(env, responses):
    lock = simpy.Resource(env)

    def live():
        while len(responses) < CUSTOMERS:
            yield env.timeout(random.expovariate(LOAD / CLIENTS))
            asked = env.now
            with lock.request() as request:
                yield request
                yield env.timeout(random.expovariate(1))
            responses.append(env.now - asked)

    for _ in range(CLIENTS):
        env.process(live())


def main(model):
    random.seed(1)
    env, responses, started_s = simpy.Environment(), [], time.process_time()
    {"mm1": start_queue, "lock": start_lock}[model](env, responses)
    env.run()
    print(time.process_time() - started_s, fmean(responses))


if __name__ == "__main__":
    main(sys.argv[1])
