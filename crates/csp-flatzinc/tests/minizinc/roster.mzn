% A ward's roster by Curtois and Qu's rules, as in examples/roster. Three parameters choose how it is spelled.
include "globals.mzn";

enum Runs = { Windows, Implications, Automaton, WorkOrRestAutomaton };
enum Counts = { Sums, Count, Cardinality };
enum Penalties = { Maximum, Slack, SlackAtLeast };
Runs: runs;
Counts: counts;
Penalties: penalties;

int: days;
int: people;
int: shifts;
set of int: Day = 1..days;
set of int: Person = 1..people;
set of int: Shift = 1..shifts;
int: off = 0;

array[off..shifts] of int: minutes;
array[Shift] of set of Shift: barred_after;
array[Person, Shift] of int: quota;
array[Person] of int: least_minutes;
array[Person] of int: most_minutes;
array[Person] of int: longest_run;
array[Person] of int: shortest_run;
array[Person] of int: shortest_rest;
array[Person] of int: most_weekends;
array[Person] of set of Day: days_off;
array[Person, Day, Shift] of int: wanted;
array[Person, Day, Shift] of int: unwanted;
array[Day, Shift] of int: needed;
int: under_weight;
int: over_weight;

array[Day, Person] of var off..shifts: duty;

function array[Shift] of var int: tally(array[int] of var int: duties) =
  if counts = Sums then [sum(i in index_set(duties))(duties[i] = s) | s in Shift]
  elseif counts = Count then [count(duties, s) | s in Shift]
  else global_cardinality(duties, [s | s in Shift])
  endif;

% Each person's contract.
constraint forall(p in Person)(
  let {
    var least_minutes[p]..most_minutes[p]: worked = sum(d in Day)(minutes[duty[d, p]]);
    array[Shift] of var int: times = tally(duty[.., p]);
  } in
  forall(s in Shift)(times[s] <= quota[p, s])
  /\ forall(d in days_off[p])(duty[d, p] = off)
  /\ sum(w in 1..days div 7)(duty[7 * w - 1, p] != off \/ duty[7 * w, p] != off) <= most_weekends[p]
);

constraint forall(p in Person, d in 1..days - 1, s in Shift)(
  duty[d, p] = s -> not (duty[d + 1, p] in barred_after[s])
);

% Runs of work and of rest. One that touches either end of the roster may be short.
predicate runs_by_windows(Person: p) =
  forall(d in 1..days - longest_run[p])(sum(e in d..d + longest_run[p])(duty[e, p] != off) <= longest_run[p])
  /\ forall(n in 1..shortest_run[p] - 1, d in 1..days - n - 1)(
    (duty[d, p] != off) + sum(e in d + 1..d + n)(duty[e, p] = off) + (duty[d + n + 1, p] != off) >= 1)
  /\ forall(n in 1..shortest_rest[p] - 1, d in 1..days - n - 1)(
    (duty[d, p] = off) + sum(e in d + 1..d + n)(duty[e, p] != off) + (duty[d + n + 1, p] = off) >= 1);

predicate runs_by_implications(Person: p) =
  forall(d in 1..days - longest_run[p])(exists(e in d..d + longest_run[p])(duty[e, p] = off))
  /\ forall(d in 2..days)(
    duty[d - 1, p] = off /\ duty[d, p] != off
    -> forall(e in d + 1..min(days, d + shortest_run[p] - 1))(duty[e, p] != off))
  /\ forall(d in 2..days)(
    duty[d - 1, p] != off /\ duty[d, p] = off
    -> forall(e in d + 1..min(days, d + shortest_rest[p] - 1))(duty[e, p] = off));

% The states are the start, the days of a first run, the days of a later run, and the days of a rest.
predicate runs_by_automaton(Person: p) =
  let {
    int: long = longest_run[p];
    int: first_run = 1;
    int: later_run = first_run + long;
    int: rest = later_run + long;
    int: rested = rest + shortest_rest[p];
    array[1..rested] of int: after_work = [first_run + 1]
      ++ [if n < long then first_run + n + 1 else 0 endif | n in 1..long]
      ++ [if n < long then later_run + n + 1 else 0 endif | n in 1..long]
      ++ [if n = shortest_rest[p] then later_run + 1 else 0 endif | n in 1..shortest_rest[p]];
    array[1..rested] of int: after_rest = [rested]
      ++ [rest + 1 | n in 1..long]
      ++ [if n >= shortest_run[p] then rest + 1 else 0 endif | n in 1..long]
      ++ [min(rest + n + 1, rested) | n in 1..shortest_rest[p]];
  } in
  if runs = Automaton then
    regular([duty[d, p] + 1 | d in Day], rested, shifts + 1,
      array2d(1..rested, 1..shifts + 1,
        [if s = off then after_rest[q] else after_work[q] endif | q in 1..rested, s in off..shifts]),
      1, 1..rested)
  else
    regular([1 + (duty[d, p] != off) | d in Day], rested, 2,
      array2d(1..rested, 1..2, [[after_rest[q], after_work[q]][s] | q in 1..rested, s in 1..2]),
      1, 1..rested)
  endif;

constraint forall(p in Person)(
  if runs = Windows then runs_by_windows(p)
  elseif runs = Implications then runs_by_implications(p)
  else runs_by_automaton(p)
  endif
);

function var int: cover_penalty(var int: at_work, int: need) =
  if penalties = Maximum then under_weight * max(0, need - at_work) + over_weight * max(0, at_work - need)
  else
    let {
      var 0..need: under;
      var 0..people: over;
      constraint
        if penalties = Slack then at_work + under - over = need
        else under >= need - at_work /\ over >= at_work - need
        endif;
    } in under_weight * under + over_weight * over
  endif;

var int: cover = sum(d in Day)(
  let { array[Shift] of var int: at_work = tally(duty[d, ..]) } in
  sum(s in Shift)(cover_penalty(at_work[s], needed[d, s]))
);
var int: requests = sum(p in Person, d in Day, s in Shift)(
  wanted[p, d, s] * (duty[d, p] != s) + unwanted[p, d, s] * (duty[d, p] = s)
);

solve minimize cover + requests;
