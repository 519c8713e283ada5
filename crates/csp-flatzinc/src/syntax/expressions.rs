//! Literals, names and arrays.

use super::{Parser, Token};
use crate::diagnostic::{Location, Result, quoted};
use crate::int_set::IntSet;
use crate::value::{Array, Base, Type, Value};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Value> {
        if self.eat(Token::Symbol(b'['))? { self.array() } else { self.basic_expression() }
    }

    /// Anything but an array literal.
    pub(super) fn basic_expression(&mut self) -> Result<Value> {
        let at = self.at;
        match self.token {
            Token::Word("-infinity") | Token::Symbol(b'{') => {
                let set = self.set()?;
                Ok(self.store_set(set))
            }
            Token::Word(name) => {
                self.advance()?;
                self.named(name, at)
            }
            Token::Int(number) => {
                self.advance()?;
                if self.token != Token::DotDot {
                    return Ok(Value::Int(number));
                }
                let range = self.range_from(number)?;
                let set = self.union_with(range)?;
                Ok(self.store_set(set))
            }
            Token::Float(number) => {
                self.advance()?;
                if self.token == Token::DotDot {
                    return Err(at.says("sets of floats are not supported"));
                }
                Ok(Value::Float(number))
            }
            _ => Err(self.expected("a value")),
        }
    }

    /// `1..5`, `{1, 3, 5}`, or several of those, as in `-infinity..0 union 5..infinity`.
    pub(super) fn set(&mut self) -> Result<IntSet> {
        let first = self.simple_set()?;
        self.union_with(first)
    }

    /// Reads any sets that `union` joins to the first.
    fn union_with(&mut self, first: IntSet) -> Result<IntSet> {
        if self.token != Token::Word("union") {
            return Ok(first);
        }
        let mut runs = Vec::from_iter(first.runs());
        while self.eat(Token::Word("union"))? {
            runs.extend(self.simple_set()?.runs());
        }
        Ok(IntSet::union(&runs))
    }

    fn simple_set(&mut self) -> Result<IntSet> {
        if self.eat(Token::Symbol(b'{'))? {
            let mut values = Vec::new();
            self.list(b'}', |parser| {
                values.push(parser.integer()?);
                Ok(())
            })?;
            return Ok(IntSet::of(values));
        }
        let low = if self.eat_infinity(&["-infinity"])? { i64::MIN } else { self.integer()? };
        self.range_from(low)
    }

    fn range_from(&mut self, low: i64) -> Result<IntSet> {
        self.expect(Token::DotDot)?;
        let is_infinite = self.eat_infinity(&["infinity", "+infinity"])?;
        let high = if is_infinite { i64::MAX } else { self.integer()? };
        Ok(IntSet::Range(low, high))
    }

    fn eat_infinity(&mut self, spellings: &[&str]) -> Result<bool> {
        let is_next = matches!(self.token, Token::Word(word) if spellings.contains(&word));
        self.has_met_infinity |= is_next;
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    fn store_set(&mut self, set: IntSet) -> Value {
        self.program.sets.push(set);
        Value::Set(self.program.sets.len() as u32 - 1)
    }

    pub(super) fn look_up(&self, name: &str, at: Location) -> Result<Value> {
        let unknown = || at.says(format!("unknown identifier {}", quoted(name)));
        match name {
            "true" => Ok(Value::Bool(true)),
            "false" => Ok(Value::Bool(false)),
            _ => self.symbols.get(name).ok_or_else(unknown),
        }
    }

    /// What a name that has just been passed stands for, with its subscript if it has one.
    pub(super) fn named(&mut self, name: &str, at: Location) -> Result<Value> {
        if self.token == Token::End {
            return Err(self.expected("the rest of the item"));
        }
        let value = self.look_up(name, at)?;
        if !self.eat(Token::Symbol(b'['))? {
            return Ok(value);
        }
        let Value::Array(array) = value else {
            return Err(at.says(format!("{} is not an array", quoted(name))));
        };

        let at = self.at;
        let index = self.integer()?;
        let length = array.length;
        if !(1..=i64::from(length)).contains(&index) {
            let name = quoted(name);
            return Err(at.says(format!("the index {index} is outside 1..{length} of {name}")));
        }
        self.expect(Token::Symbol(b']'))?;
        Ok(self.program.items[array.start as usize + index as usize - 1])
    }

    /// Reads an array literal, whose opening bracket has been passed.
    fn array(&mut self) -> Result<Value> {
        let start = self.program.items.len() as u32;
        let mut array = Array { start, length: 0, base: Base::Int, has_variables: false };
        self.list(b']', |parser| {
            let at = parser.at;
            let nested = || at.says("an array cannot hold an array");
            if parser.token == Token::Symbol(b'[') {
                return Err(nested());
            }
            let item = parser.basic_expression()?;
            let found = item.type_of();
            if found.is_array {
                return Err(nested());
            }

            array.base = match (array.base, found.base) {
                (before, base) if array.length == 0 || before == base => base,
                (Base::Int, Base::Float) | (Base::Float, Base::Int) => Base::Float,
                (before, _) => {
                    let before = Type::fixed(before);
                    return Err(at.says(format!("this array mixes {before} with {found}")));
                }
            };
            array.has_variables |= found.is_variable;
            array.length += 1;
            parser.program.items.push(item);
            Ok(())
        })?;
        Ok(Value::Array(array))
    }
}
