mod author;

use std::cell::Cell;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::product::{Packed, Rows, Target};
use super::tensor::Tensor;
use super::{Inputs, Network, Outputs};
use crate::game::mix;
use crate::platform::simd::{FloatTile, Portable, for_each_detected};
use author::Design;
pub use author::TINY;

pub fn decoded(mut bytes: &[u8]) -> anyhow::Result<Network> {
    Ok(Network::decode(&mut bytes)?.expect("a network of KataGo's"))
}

fn board(width: usize, height: usize, seed: u64) -> Inputs {
    let planes =
        |point: usize| (mix(seed + point as u64) & mix(!seed - point as u64)) as u32 % (1 << 22);
    Inputs {
        width,
        points: (0..width * height).map(planes).collect(),
        globals: std::array::from_fn(|at| (at as f32 + seed as f32).sin()),
    }
}

fn outputs(network: &Network, boards: &[Inputs]) -> Vec<Outputs> {
    network.evaluate(boards, &|| false).unwrap().unwrap()
}

fn refusal(bytes: &[u8]) -> String {
    format!("{:#}", decoded(bytes).err().expect("a refusal"))
}

fn compressed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_version_and_kind_of_block_gives_the_outputs_of_plain_arithmetic() {
    for (number, version) in (8..=17).chain([17]).enumerate() {
        let design = Design {
            version,
            is_binary: number % 2 == 0,
            channels: [20, 70, 6, 48][number % 4],
        };
        let (width, height) = [(9, 9), (2, 2), (7, 4), (3, 13)][(number + number / 4) % 4];
        let board = board(width, height, 1);
        let (file, expected) = design.write(width, &board.points, &board.globals);
        let found = outputs(&decoded(&compressed(&file)).unwrap(), &[board]).remove(0);
        let logits = |row: &Vec<f32>| [row[0], row[1 % row.len()]];
        let [mean, deviation, lead, ..] = expected.scores[0][..] else {
            panic!("too few scores");
        };
        for (found, expected) in [
            (
                found.policy.concat(),
                expected.policy.iter().flat_map(logits).collect(),
            ),
            (found.pass.to_vec(), logits(&expected.pass[0]).to_vec()),
            (found.owners, expected.owners.concat()),
            (found.outcome.to_vec(), expected.outcome.concat()),
            (
                [found.score_mean, found.score_deviation, found.lead]
                    .map(|points| points / 20.0)
                    .to_vec(),
                vec![mean, deviation.exp().ln_1p(), lead],
            ),
        ] {
            assert_eq!(found.len(), expected.len());
            for (found, expected) in found.iter().zip(expected) {
                assert!(
                    (found - expected).abs() < 0.003,
                    "version {version}: {found} for {expected}"
                );
            }
        }
    }
}

#[test]
fn every_instruction_set_and_every_batch_gives_the_same_bits() {
    let network = decoded(
        &Design {
            channels: 112,
            ..TINY
        }
        .file(),
    )
    .unwrap();
    let boards = [1, 2, 3].map(|seed| board(9, 7, 100 * seed));
    let alone = Vec::from_iter(boards.chunks(1).flat_map(|board| outputs(&network, board)));
    assert_ne!(alone[0], alone[1]);
    assert_eq!(outputs(&network, &boards), alone);
    let expected = Some(alone);
    assert_eq!(
        network.evaluate_with(Portable, &boards, &|| false).unwrap(),
        expected
    );
    for_each_detected!(|simd| {
        let found = network.evaluate_with(simd, &boards, &|| false);
        assert_eq!(found.unwrap(), expected);
    });
}

#[test]
fn the_largest_possible_sum_fits() {
    for inputs in [1, 16, 8192] {
        let ones = vec![1.0; inputs];
        let weights = Packed::of(&Tensor::of(&ones, 1)).unwrap();
        let row = Tensor::of(&ones, inputs);
        let mut rows = Rows::default();
        rows.reshape(1, row.tiles);
        rows.set(Portable, 0, row.all(), 1.0);
        let mut product = [FloatTile::default()];
        let target = Target {
            tiles: &mut product,
            stride: 1,
            adds: false,
        };
        (weights.panel(&(0..1), 0)).multiply(Portable, &rows, 0..1, target);
        assert!((product[0].0[0] / inputs as f32 - 1.0).abs() < 0.01);
    }
}

#[test]
fn an_evaluation_stops_between_blocks() {
    let network = decoded(&TINY.file()).unwrap();
    let looks = Cell::new(0);
    let is_stopped = || looks.replace(looks.get() + 1) == 2;
    let boards = [board(5, 5, 1)];
    let whole = outputs(&network, &boards);
    assert_eq!(network.evaluate(&boards, &is_stopped).unwrap(), None);
    assert_eq!(looks.get(), 3);
    assert_eq!(outputs(&network, &boards), whole);
}

#[test]
fn a_text_file_from_windows_reads_like_a_clean_one() {
    let clean = Design {
        is_binary: false,
        ..TINY
    }
    .file();
    let saved = format!(
        "\u{feff}{}",
        str::from_utf8(&clean).unwrap().replace('\n', "\r\n")
    );
    let [clean, saved] = [&clean[..], saved.as_bytes()].map(|file| decoded(file).unwrap());
    let boards = [board(4, 4, 1)];
    assert_eq!(outputs(&clean, &boards), outputs(&saved, &boards));
    assert_eq!(saved.name, "tiny");
}

#[test]
fn a_damaged_file_is_refused_with_the_cause() {
    let file = TINY.file();
    for end in (100..file.len() - 1).step_by(997) {
        assert!(decoded(&file[..end]).is_err());
    }
    assert!(refusal(&file[..file.len() - 5]).contains("ends too early"));
    assert!(refusal(&[&file[..], b"more"].concat()).contains("more follows"));
    let mut flipped = compressed(&file);
    let checksum = flipped.len() - 6;
    flipped[checksum] ^= 1;
    assert!(refusal(&flipped).contains("checksum"));

    let text = String::from_utf8(
        Design {
            is_binary: false,
            ..TINY
        }
        .file(),
    )
    .unwrap();
    for (old, new, cause) in [
        ("tiny 17", "tiny 7", "is 7, where it must be from 8 to 17"),
        ("tiny 17", "tiny 18", "is 18"),
        ("0 0 0 0 0 0 0 0", "1 0 0 0 0 0 0 0", "imitates people"),
        ("0 0 0 0 0 0 0 0", "0 0 0 1 0 0 0 0", "a later KataGo"),
        ("gpool_block", "other_block", "'other_block' is not known"),
        ("SILU", "GELU", "'ACTIVATION_GELU' is not known"),
        (
            "norm 20",
            "norm 21",
            "in 'norm': the number of channels is 21, where it must be 20",
        ),
        (
            "conv 3 3 20 23 1 1\n",
            "conv 3 3 20 8000 1 1\n",
            "expected a number",
        ),
        ("bias 6\n", "bias 6\nNaN ", "no usable number"),
    ] {
        let refusal = refusal(text.replacen(old, new, 1).as_bytes());
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn values_beyond_floats_are_not_passed_on_in_silence() {
    let design = Design { version: 8, ..TINY };
    let network = decoded(&design.file()).unwrap();
    let mut board = board(3, 3, 1);
    board.globals[5] = 1e30;
    let error = network.evaluate(&[board], &|| false).unwrap_err();
    assert!(error.to_string().contains("overflow"));
}
