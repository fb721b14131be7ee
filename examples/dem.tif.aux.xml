<PAMDataset>
  <PAMRasterBand band="1">
    <Metadata>
      <MDI key="STATISTICS_MINIMUM">658.2421875</MDI>
      <MDI key="STATISTICS_MAXIMUM">670.421875</MDI>
      <MDI key="STATISTICS_MEAN">666.45477989477</MDI>
      <MDI key="STATISTICS_STDDEV">1.7524996830865</MDI>
      <MDI key="STATISTICS_VALID_PERCENT">100</MDI>
    </Metadata>
  </PAMRasterBand>
</PAMDataset>
