//! Writes the few messages of `onnx.proto` that a graph needs. Numbers are that file's field numbers.

use super::Weights;

const IR_VERSION: i64 = 9;
const OPSET: i64 = 20;

/// The name of a value in a graph.
pub type Name = String;

#[derive(Clone, Copy)]
pub enum Kind {
    Float = 1,
    Integer = 7,
    Half = 10,
}

pub enum Attribute {
    Float(f32),
    Integer(i64),
    Integers(&'static [i64]),
}

pub struct Graph<'a> {
    weights: &'a Weights,
    fields: Message,
    values: usize,
}

impl<'a> Graph<'a> {
    pub fn new(weights: &'a Weights) -> Self {
        Self { weights, fields: Message::default().bytes(2, "waybill"), values: 0 }
    }

    /// Declares an input whose axes have these names and any size.
    pub fn input(&mut self, name: &str, kind: Kind, axes: &[&str]) -> Name {
        self.add(11, &value(name, kind, axes));
        name.to_owned()
    }

    /// The stored tensor of this name, in 32 bits.
    pub fn weight(&mut self, name: &str) -> Result<Name, String> {
        self.part_of_weight(name, |_, whole| whole)
    }

    /// The same, of which `part` takes what is needed first. A vocabulary is then never widened whole.
    pub fn part_of_weight(
        &mut self,
        name: &str,
        part: impl FnOnce(&mut Self, Name) -> Name,
    ) -> Result<Name, String> {
        let stored = self.weights.find(name)?;
        let entry = |key, value: &str| Message::default().bytes(1, key).bytes(2, value);
        let place = Message::default()
            .bytes(13, entry("location", &self.weights.file))
            .bytes(13, entry("offset", &stored.offset.to_string()))
            .bytes(13, entry("length", &stored.length.to_string()))
            .integer(14, 1);
        let kind = if stored.is_half { Kind::Half } else { Kind::Float };
        let whole = self.tensor(kind, stored.shape.into_iter().map(i64::from), place);
        let (part, to) = (part(self, whole), ("to", Attribute::Integer(Kind::Float as i64)));
        Ok(if stored.is_half { self.op_with("Cast", &[&part], Some(to)) } else { part })
    }

    pub fn float(&mut self, number: f32) -> Name {
        self.tensor(Kind::Float, [], Message::default().bytes(9, number.to_le_bytes()))
    }

    pub fn integers(&mut self, numbers: &[i64]) -> Name {
        let bytes: Vec<_> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        self.tensor(Kind::Integer, [numbers.len() as i64], Message::default().bytes(9, bytes))
    }

    pub fn op(&mut self, op: &str, inputs: &[&str]) -> Name {
        self.op_with(op, inputs, None)
    }

    pub fn op_with(
        &mut self,
        op: &str,
        inputs: &[&str],
        attribute: Option<(&str, Attribute)>,
    ) -> Name {
        let output = self.name();
        let node = inputs.iter().fold(Message::default(), |node, input| node.bytes(1, input));
        let node = node.bytes(2, &output).bytes(4, op);
        let node = attribute.into_iter().fold(node, |node, (name, attribute)| {
            let named = Message::default().bytes(1, name);
            let attribute = match attribute {
                Attribute::Float(number) => named.float(2, number).integer(20, 1),
                Attribute::Integer(number) => named.integer(3, number).integer(20, 2),
                Attribute::Integers(all) => {
                    all.iter().fold(named, |list, one| list.integer(8, *one)).integer(20, 7)
                }
            };
            node.bytes(5, attribute)
        });
        self.add(1, &node);
        output
    }

    /// The serialized model, with a matrix as its one output.
    pub fn finish(mut self, output: &str) -> Vec<u8> {
        self.add(12, &value(output, Kind::Float, &["rows", "columns"]));
        let opset = Message::default().integer(2, OPSET);
        Message::default().integer(1, IR_VERSION).bytes(8, opset).bytes(7, self.fields).0
    }

    fn tensor(&mut self, kind: Kind, shape: impl IntoIterator<Item = i64>, data: Message) -> Name {
        let name = self.name();
        let tensor = shape.into_iter().fold(data, |tensor, side| tensor.integer(1, side));
        self.add(5, &tensor.integer(2, kind as i64).bytes(8, &name));
        name
    }

    fn name(&mut self) -> Name {
        self.values += 1;
        format!("v{}", self.values)
    }

    fn add(&mut self, field: u64, message: &Message) {
        self.fields = std::mem::take(&mut self.fields).bytes(field, message);
    }
}

fn value(name: &str, kind: Kind, axes: &[&str]) -> Message {
    let axis = |name| Message::default().bytes(2, name);
    let shape = axes.iter().fold(Message::default(), |shape, name| shape.bytes(1, axis(name)));
    let tensor = Message::default().integer(1, kind as i64).bytes(2, shape);
    Message::default().bytes(1, name).bytes(2, Message::default().bytes(1, tensor))
}

/// A message in Protocol Buffers' wire format.
#[derive(Default)]
struct Message(Vec<u8>);

impl Message {
    fn integer(self, field: u64, number: i64) -> Self {
        self.varint(field << 3).varint(number.cast_unsigned())
    }

    fn float(self, field: u64, number: f32) -> Self {
        self.varint(field << 3 | 5).raw(&number.to_le_bytes())
    }

    fn bytes(self, field: u64, bytes: impl AsRef<[u8]>) -> Self {
        let bytes = bytes.as_ref();
        self.varint(field << 3 | 2).varint(bytes.len() as u64).raw(bytes)
    }

    fn varint(mut self, mut number: u64) -> Self {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.raw(&[number as u8])
    }

    fn raw(mut self, bytes: &[u8]) -> Self {
        self.0.extend_from_slice(bytes);
        self
    }
}

impl AsRef<[u8]> for Message {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}
