// Solves Sudokus with Gecode's C++ API, as the `sudoku` example does: a new model for each puzzle,
// domain-consistent all-different, first-fail, and a search for a second solution.
// Takes a file with a puzzle a line. Lines that start with # are skipped.
#include <fstream>
#include <gecode/int.hh>
#include <gecode/minimodel.hh>
#include <gecode/search.hh>
#include <iostream>
#include <memory>
#include <string>

using namespace Gecode;

struct Sudoku : Space {
  IntVarArray cell;

  explicit Sudoku(const std::string& clues) : cell(*this, 81, 1, 9) {
    for (int i = 0; i < 81; i++)
      if (clues.at(i) > '0') rel(*this, cell[i], IRT_EQ, clues[i] - '0');
    Matrix<IntVarArray> grid(cell, 9, 9);
    for (int i = 0; i < 9; i++) {
      int top = i / 3 * 3, left = i % 3 * 3;
      distinct(*this, grid.row(i), IPL_DOM);
      distinct(*this, grid.col(i), IPL_DOM);
      distinct(*this, grid.slice(left, left + 3, top, top + 3), IPL_DOM);
    }
    branch(*this, cell, INT_VAR_SIZE_MIN(), INT_VAL_MIN());
  }
  Sudoku(Sudoku& other) : Space(other) { cell.update(*this, other.cell); }
  Space* copy() override { return new Sudoku(*this); }
};

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ifstream file(argv[1]);
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line[0] == '#') continue;
    Sudoku puzzle(line);
    Search::Options options;
    options.c_d = 1;
    DFS<Sudoku> search(&puzzle, options);
    std::unique_ptr<Sudoku> first(search.next()), second(search.next());
    if (!first) std::cout << "no solution";
    else if (second) std::cout << "multiple solutions";
    else for (int i = 0; i < 81; i++) std::cout << first->cell[i].val();
    std::cout << '\n';
  }
}
