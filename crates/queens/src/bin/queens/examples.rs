//! The end of each `--help`. The tests of the manual run every example.

pub(crate) const ALL: &str = "\
Examples:
  queens 8                                 the number of solutions: 92
  queens count 8 --place 3,1 --place 4,3   the ways to complete a board
  queens solve 100 --format svg            one placement, as a picture
  queens list 8 --unique                   the 12 that differ up to symmetry
  queens solve 8 | queens check            test a placement
  queens tree 4                            the search, step by step
  queens compare 8                         what each strength and order saves

Each command's --help has more. Rows and columns count from 0.
Exit status: 0 an answer, 1 no placement or a failed check, 2 bad input, 3 stopped.";

pub(crate) const COUNT: &str = "\
Examples:
  queens count 12 --unique                       up to symmetry
  queens count 8 --block 0,0 --json              with a corner left empty
  queens count 8 --propagation forward --stats   the work of forward checking
  queens count 16 --checkpoint 16.json           a count that survives a crash";

pub(crate) const SOLVE: &str = "\
Examples:
  queens solve 8 --place 0,3                  complete a board
  queens solve 30 --seed 7                    a random placement
  queens solve 100 --format svg > board.svg   a picture
  queens solve 100000                         a huge board, by local search";

pub(crate) const LIST: &str = "\
Examples:
  queens list 6                                all four boards
  queens list 8 --var input --format columns   a line each, in sorted order
  queens list 20 --limit 3 --format json       just three";

pub(crate) const CHECK: &str = "\
Examples:
  echo 1 3 0 2 | queens check                       the column of each row's queen
  queens solve 8 > 8.txt && queens check 8.txt      a drawn board";

pub(crate) const MERGE: &str = "\
Examples:
  queens count 14 --shard 1/2 --checkpoint 1.json   on one machine
  queens count 14 --shard 2/2 --checkpoint 2.json   on another
  queens merge 1.json 2.json                        the total";

pub(crate) const COMPLETIONS: &str = "\
Examples:
  source <(queens completions bash)   for this shell, or as a line of ~/.bashrc
  queens completions zsh > _queens    a file for a folder of $fpath";

pub(crate) const TREE: &str = "\
Examples:
  queens tree 4                                       indented text
  queens tree 8 --format html > tree.html             a page that steps through the search
  queens tree 8 --first --propagation backtracking    up to the first solution
  queens tree 5 --format dot | dot -Tsvg > tree.svg   a picture, by Graphviz";

pub(crate) const COMPARE: &str = "\
Examples:
  queens compare 8                                   one change at a time
  queens compare 10 --from 4 --var input,mrv --svg   a plot of effort against N
  queens compare 20 --first --var input,first-fail   two orders, up to the first solution";
