"""Marking duplicates and boilerplate, as a PTransform. Only numbers are shuffled, never text."""

from dataclasses import dataclass
from operator import attrgetter

import apache_beam as beam
import numpy as np

from transforms import progress
from transforms.beam_tools import Spread, whole
from transforms.dedup.candidates import Group, band_tasks, find_pairs, group_pairs
from transforms.dedup.clusters import cluster_group
from transforms.dedup.verdicts import settle
from transforms.staging.catalogue import Catalogue


def _find_pairs(bands: list[str], catalogue: Catalogue) -> np.ndarray:
    return find_pairs(catalogue, bands)


def _group_pairs(catalogue: Catalogue, found: list[np.ndarray]) -> list[Group]:
    groups = group_pairs(catalogue, found)
    progress.report("Comparing", to_do=sum(group.letters for group in groups))
    return groups


def _cluster(group: Group, catalogue: Catalogue) -> np.ndarray:
    matches = cluster_group(catalogue, group)
    progress.report("Comparing", group.letters)
    return matches


@dataclass
class MarkDuplicates(beam.PTransform):
    """From one catalogue to one list, of each part's verdicts."""

    lanes: int | None

    def expand(self, catalogue: beam.PCollection) -> beam.PCollection:
        side = beam.pvalue.AsSingleton(catalogue)
        pairs = (
            catalogue
            | "Plan bands" >> beam.Map(band_tasks)
            | "Spread bands" >> Spread(len, self.lanes)
            | "Find candidates" >> beam.Map(_find_pairs, side)
        )
        matches = (
            catalogue
            | "Group candidates" >> beam.Map(_group_pairs, whole(pairs))
            | "Spread groups" >> Spread(attrgetter("letters"), self.lanes)
            | "Verify and cluster" >> beam.Map(_cluster, side)
        )
        return catalogue | "Settle" >> beam.Map(settle, whole(matches))
