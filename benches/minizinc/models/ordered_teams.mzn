% Teams of three, in falling order of their first members; no two people meet twice.
% Gecode 6.2 reverses MiniZinc's `<` on sets, so that would not be the same problem for both.
int: teams;
int: people;
array[1..teams] of var set of 1..people: team;
constraint forall(t in team)(card(t) = 3);
constraint forall(a, b in 1..teams where a < b)(card(team[a] intersect team[b]) < 2);
constraint forall(a in 2..teams, p in 1..people)(p in team[a - 1] -> exists(q in 1..p)(q in team[a]));
solve :: set_search(team, input_order, indomain_min) satisfy;
