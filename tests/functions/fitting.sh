#!/bin/sh
# A sampled function is charged what running it would cost, whatever that depends on.
# shellcheck source=tests/functions/common.sh
. "$(dirname "$0")/common.sh"

# like_full FUNCTION CASE PERCENT MOST_RUNS: 500 calls on each of 16 ranks, with a barrier after each.
like_full() {
    run_unmeasured 0 16 ./costs "$2" 500
    full=$(predicted)
    run_unmeasured 0 16 -sample "$1" ./costs "$2" 500
    predicts "$full" "$3"
    runs_at_most "$4"
}

# With types, and then with only the code to tell the arguments by.
for debugging in -g -g1; do
    build costs -g0 "$debugging" -O2
    like_full square square 2 1600
    like_full product product 2 1600
    like_full between between 2 1600
    like_full by_mode by_mode 2 800
done
says "by_mode, by argument 1$"

build costs
run_unmeasured 0 16 -sample plain ./costs even 500
predicts 500 0.5
runs_at_most 300
says "^ +[0-9]+ +7[0-9]{3} .* 100.0%  plain$"
like_full between between 2 1600
says "between, by end - begin$"

like_full plain rising 2 800
like_full plain step 5 800
like_full plain cold 5 800
# With no spread it would be 15% short. waiting.c looks closer.
like_full plain jitter 10 800
like_full plain last 1 400
says "plain, 1 rank apart$"
like_full plain first 1 1200
like_full plain triangle 1 1200

# A function that each rank calls once runs on all, until that takes long.
run_unmeasured 0 8 -sample plain ./costs brief 1
prints "ran 8"
run_unmeasured 0 64 -sample plain ./costs even 1
predicts 1 1
runs_at_most 8
says "ranks never ran plain"

run_unmeasured 0 4 -sample plain --cfg=orrery/sampling:no ./costs even 50
prints "ran 200"
run_unmeasured 0 1 -sample plain --cfg=orrery/sample-error:0 --cfg=orrery/sample-count:7 ./costs even 50
prints "ran 8"

# outer() costs 1 s, and calls plain() twice.
run_unmeasured 0 4 -sample outer -sample plain ./costs outer 100
predicts 300 0.5
run_unmeasured 0 4 -speedup plain:4 ./costs outer 100
predicts 150 0.001
prints "ran 800"
run_unmeasured 0 4 -speedup outer:2,plain:0.5 ./costs outer 100
predicts 250 0.001
run_unmeasured 0 4 -sample outer -speedup plain:4 ./costs outer 100
predicts 150 0.5
run_unmeasured 0 4 -sample plain -speedup outer:3 ./costs outer 100
predicts 100 0.5
run_unmeasured 0 4 -sample plain -speedup plain:10 ./costs even 100
predicts 10 0.5
run_unmeasured 0 4 -speedup exchange:4 -analyze ./costs exchange 100
predicts 25 0.1
