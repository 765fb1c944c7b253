//! Writes a tiny network with random weights in KataGo's format. As it writes each layer, it applies
//! the layer to one board in the plainest way, which gives the outputs to expect.

/// For each point, or for the one row of a whole board, its channels.
pub type Rows = Vec<Vec<f32>>;

#[derive(Clone, Copy)]
pub struct Design {
    pub version: usize,
    pub is_binary: bool,
    /// No multiple of 16 is needed.
    pub channels: usize,
}

pub struct Expected {
    pub policy: Rows,
    pub pass: Rows,
    pub outcome: Rows,
    pub scores: Rows,
    pub owners: Rows,
}

struct Author {
    design: Design,
    width: usize,
    bytes: Vec<u8>,
    state: u64,
}

fn zipped(one: &Rows, other: &Rows, join: impl Fn(f32, f32) -> f32) -> Rows {
    let row = |(one, other): (&Vec<f32>, &Vec<f32>)| {
        one.iter().zip(other).map(|(&a, &b)| join(a, b)).collect()
    };
    one.iter().zip(other.iter().cycle()).map(row).collect()
}

fn sum(one: &Rows, other: &Rows) -> Rows {
    zipped(one, other, |a, b| a + b)
}

fn silu(value: f32) -> f32 {
    value / (1.0 + (-value).exp())
}

fn pooled(rows: &Rows, has_maximum: bool) -> Rows {
    let size = (rows.len() as f32).sqrt() - 14.0;
    let statistic = |at: usize| {
        let column = || rows.iter().map(|row| row[at % row.len()]);
        let mean = column().sum::<f32>() / rows.len() as f32;
        match at / rows[0].len() {
            0 => mean,
            1 => mean * size * 0.1,
            _ if has_maximum => column().fold(-1.0, f32::max),
            _ => mean * (size * size * 0.01 - 0.1),
        }
    };
    vec![(0..3 * rows[0].len()).map(statistic).collect()]
}

impl Author {
    fn words(&mut self, words: impl ToString) {
        self.bytes.extend(words.to_string().bytes().chain(*b"\n"));
    }

    fn since(&mut self, version: usize, words: impl ToString) {
        if self.design.version >= version {
            self.words(words);
        }
    }

    fn floats(&mut self, count: usize, centre: f32, spread: f32) -> Vec<f32> {
        let mut next = || {
            self.state = self
                .state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1);
            centre + spread * ((self.state >> 40) as f32 / (1 << 23) as f32 - 1.0)
        };
        let values = Vec::from_iter((0..count).map(|_| next()));
        if self.design.is_binary {
            self.bytes.extend(b"@BIN@");
            (self.bytes).extend(values.iter().flat_map(|value| value.to_le_bytes()));
            self.words("");
        } else {
            self.words(Vec::from_iter(values.iter().map(f32::to_string)).join(" "));
        }
        values
    }

    fn weigh(&mut self, rows: &Rows, side: usize, outputs: usize) -> Rows {
        let inputs = rows[0].len();
        let count = side * side * inputs;
        let weights = self.floats(count * outputs, 0.0, (3.0 / count as f32).sqrt());
        let mut result = vec![vec![0.0; outputs]; rows.len()];
        for (point, result) in result.iter_mut().enumerate() {
            for (at, weights) in weights.chunks(outputs).enumerate() {
                let x = (point % self.width + at / inputs % side).wrapping_sub(side / 2);
                let y = (point / self.width + at / inputs / side).wrapping_sub(side / 2);
                if x < self.width
                    && y < rows.len()
                    && let Some(row) = rows.get(y * self.width + x)
                {
                    for (result, weight) in result.iter_mut().zip(weights) {
                        *result += weight * row[at % inputs];
                    }
                }
            }
        }
        result
    }

    fn convolution(&mut self, rows: &Rows, side: usize, outputs: usize) -> Rows {
        self.words(format!(
            "conv {side} {side} {} {outputs} 1 1",
            rows[0].len()
        ));
        self.weigh(rows, side, outputs)
    }

    fn dense(&mut self, rows: &Rows, outputs: usize) -> Rows {
        self.words(format!("linear {} {outputs}", rows[0].len()));
        self.weigh(rows, 1, outputs)
    }

    fn bias(&mut self, rows: &Rows) -> Rows {
        self.words(format!("bias {}", rows[0].len()));
        sum(rows, &vec![self.floats(rows[0].len(), 0.0, 0.3)])
    }

    fn activation(&mut self, rows: &Rows) -> Rows {
        self.words("act");
        let (name, function): (&str, fn(f32) -> f32) = match self.design.version {
            17.. => ("SILU", silu),
            11.. => ("MISH", |x| x * x.exp().ln_1p().tanh()),
            _ => ("RELU", |x| x.max(0.0)),
        };
        self.since(11, format!("ACTIVATION_{name}"));
        zipped(rows, rows, |value, _| function(value))
    }

    fn norm(&mut self, rows: &Rows) -> Rows {
        let channels = rows[0].len();
        self.words(format!("norm {channels} 0.01 1 1"));
        let [means, variances, scales, biases] =
            [0.0, 1.0, 1.0, 0.0].map(|centre| vec![self.floats(channels, centre, 0.3)]);
        let rows = zipped(rows, &means, |value, mean| value - mean);
        let rows = zipped(&rows, &variances, |value, variance| {
            value / (variance + 0.01).sqrt()
        });
        self.activation(&sum(&zipped(&rows, &scales, |a, b| a * b), &biases))
    }

    /// The mean square is over so many `points` at a time.
    fn rms_norm(&mut self, rows: &Rows, points: usize, switches: &str) -> Rows {
        let channels = rows[0].len();
        self.words(format!("rms {channels} 0.01 {switches}"));
        let normed = rows.chunks(points).flat_map(|rows| {
            let squares: f32 = rows.iter().flatten().map(|value| value * value).sum();
            let root = (squares / (points * channels) as f32 + 0.01).sqrt();
            rows.iter()
                .map(move |row| row.iter().map(|value| value / root).collect())
        });
        zipped(
            &normed.collect(),
            &vec![self.floats(channels, 1.0, 0.3)],
            |a, b| a * b,
        )
    }

    fn norm_convolution(&mut self, rows: &Rows, side: usize, outputs: usize) -> Rows {
        let rows = self.norm(rows);
        self.convolution(&rows, side, outputs)
    }

    fn pooling(&mut self, rows: &Rows, side: usize) -> [Rows; 2] {
        let regular = self.convolution(rows, side, 7);
        let other = self.convolution(rows, side, 5);
        let pooled = pooled(&self.norm(&other), true);
        [sum(&regular, &self.dense(&pooled, 7)), pooled]
    }

    fn attention(&mut self, trunk: &Rows, is_learned: bool) -> Rows {
        let [heads, key_heads, keyed, valued] = [4, 2, 12, 5];
        self.words(format!(
            "{heads} {key_heads} {keyed} {valued} 1 {}",
            u8::from(is_learned)
        ));
        let rows = self.rms_norm(trunk, 1, "");
        let [mut queries, mut keys, values] =
            [heads * keyed, key_heads * keyed, key_heads * valued]
                .map(|outputs| self.dense(&rows, outputs));
        // The last matrix comes before the frequencies, so it is read off from unit vectors.
        let width = heads * valued;
        let unit = |at: usize| (0..width).map(|other| f32::from(at == other)).collect();
        let exit = self.dense(&(0..width).map(unit).collect(), trunk[0].len());
        let frequencies = if is_learned {
            self.words(format!("rope {key_heads} {} 2", keyed / 2));
            self.floats(key_heads * keyed, 0.0, 1.0)
        } else {
            self.words("rope 100");
            let [a, b, c] = [0.0, 1.0, 2.0].map(|pair| 100_f32.powf(-pair / 3.0));
            [0.0, a, 0.0, b, 0.0, c, a, 0.0, b, 0.0, c, 0.0].repeat(key_heads)
        };
        for (rows, group) in [(&mut queries, heads / key_heads), (&mut keys, 1)] {
            for (point, row) in rows.iter_mut().enumerate() {
                for at in (0..row.len()).step_by(2) {
                    let steps = &frequencies[at / keyed / group * keyed + at % keyed..];
                    let angle = steps[0] * (point % self.width) as f32
                        + steps[1] * (point / self.width) as f32;
                    let (sin, cos) = angle.sin_cos();
                    (row[at], row[at + 1]) = (
                        row[at] * cos - row[at + 1] * sin,
                        row[at] * sin + row[at + 1] * cos,
                    );
                }
            }
        }
        let mut result = vec![vec![0.0; trunk[0].len()]; trunk.len()];
        for (query, result) in queries.iter().zip(&mut result) {
            for head in 0..heads {
                let shared = head * key_heads / heads;
                let weight = |key: &Vec<f32>| {
                    let products =
                        (0..keyed).map(|at| query[head * keyed + at] * key[shared * keyed + at]);
                    (products.sum::<f32>() / (keyed as f32).sqrt()).exp()
                };
                let total: f32 = keys.iter().map(weight).sum();
                for at in 0..valued {
                    let terms = keys
                        .iter()
                        .zip(&values)
                        .map(|(key, value)| weight(key) * value[shared * valued + at]);
                    let answer = terms.sum::<f32>() / total;
                    for (result, weight) in result.iter_mut().zip(&exit[head * valued + at]) {
                        *result += answer * weight;
                    }
                }
            }
        }
        result
    }

    fn block(&mut self, trunk: &Rows, kind: &str) -> Rows {
        let channels = trunk[0].len();
        self.words(format!("{kind}_block block"));
        let branch = match kind {
            "ordinary" => {
                let inner = self.norm_convolution(trunk, 3, channels + 3);
                self.norm_convolution(&inner, 3, channels)
            }
            "gpool" => {
                let rows = self.norm(trunk);
                let [inner, _] = self.pooling(&rows, 3);
                self.norm_convolution(&inner, 3, channels)
            }
            "nested_bottleneck" => {
                self.words(2);
                let inner = self.norm_convolution(trunk, 1, channels / 2);
                let inner = self.block(&inner, "ordinary");
                let inner = self.block(
                    &inner,
                    if self.design.version < 17 {
                        "gpool"
                    } else {
                        "transformer_attention"
                    },
                );
                self.norm_convolution(&inner, 1, channels)
            }
            "transformer_attention" => self.attention(trunk, channels == self.design.channels),
            _ => {
                self.words(format!("{channels} 9 1"));
                let rows = self.rms_norm(trunk, 1, "");
                let [values, gates] = [9; 2].map(|outputs| self.dense(&rows, outputs));
                self.dense(
                    &zipped(&values, &gates, |value, gate| silu(value) * gate),
                    channels,
                )
            }
        };
        sum(trunk, &branch)
    }

    fn trunk(&mut self, points: &Rows, globals: &Rows) -> Rows {
        let Design {
            version, channels, ..
        } = self.design;
        let kinds = [
            "ordinary",
            "gpool",
            "nested_bottleneck",
            "transformer_attention",
            "transformer_ffn",
        ];
        let kinds = &kinds[..if version < 17 { 3 } else { 5 }];
        self.words(format!("tiny {version} 22 19"));
        self.since(13, "20 20 20 20 40 0.25 150");
        self.since(15, "0 0 0 0 0 0 0 0");
        self.words(format!("trunk {} {channels} 1 1 1 1", kinds.len()));
        self.since(15, format!("{} 0 0 0 0 0", u8::from(version >= 17)));
        let first = self.convolution(points, 5, channels);
        let mut trunk = sum(&first, &self.dense(globals, channels));
        for kind in kinds {
            trunk = self.block(&trunk, kind);
        }
        if version < 17 {
            return self.norm(&trunk);
        }
        let is_spatial = self.design.is_binary;
        let group = if is_spatial { trunk.len() } else { 1 };
        let normed = self.rms_norm(&trunk, group, &format!("{} 0", u8::from(is_spatial)));
        let biased = sum(&normed, &vec![self.floats(channels, 0.0, 0.3)]);
        self.activation(&biased)
    }

    fn heads(&mut self, trunk: &Rows) -> Expected {
        let version = self.design.version;
        let policies = 1 + usize::from(version >= 12) + 2 * usize::from(version == 16);
        self.words("policy_head");
        self.since(17, "2 0 0 0");
        let [points, board] = self.pooling(trunk, 1);
        let policy = self.norm_convolution(&points, 1, policies);
        let mut pass = self.dense(&board, if version < 15 { policies } else { 6 });
        if version >= 15 {
            pass = self.bias(&pass);
            pass = self.activation(&pass);
            pass = self.dense(&pass, policies);
        }
        self.words("value_head");
        self.since(17, "0 0 0");
        let points = self.convolution(trunk, 1, 6);
        let points = self.norm(&points);
        let mut hidden = self.dense(&pooled(&points, false), 8);
        hidden = self.bias(&hidden);
        hidden = self.activation(&hidden);
        let [outcome, scores] = [3, if version < 9 { 4 } else { 6 }].map(|outputs| {
            let rows = self.dense(&hidden, outputs);
            self.bias(&rows)
        });
        Expected {
            policy,
            pass,
            outcome,
            scores,
            owners: self.convolution(&points, 1, 1),
        }
    }
}

impl Design {
    /// The file, which is the same for any board, and its outputs for this one.
    pub fn write(self, width: usize, points: &[u32], globals: &[f32]) -> (Vec<u8>, Expected) {
        let mut author = Author {
            design: self,
            width,
            bytes: Vec::new(),
            state: 1,
        };
        let planes = |bits: &u32| (0..22).map(|plane| (bits >> plane & 1) as f32).collect();
        let trunk = author.trunk(
            &points.iter().map(planes).collect(),
            &vec![globals.to_vec()],
        );
        let expected = author.heads(&trunk);
        (author.bytes, expected)
    }

    pub fn file(self) -> Vec<u8> {
        self.write(1, &[1], &[0.0; 19]).0
    }
}

pub const TINY: Design = Design {
    version: 17,
    is_binary: true,
    channels: 20,
};
